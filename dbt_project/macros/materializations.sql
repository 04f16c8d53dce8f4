{# dbt's own materializations rename and drop through the adapter, which builds a new Jinja context
   for each step: more time than most of these models take. These do the same swap in plain SQL.
   A host gets dbt's own. #}

{% materialization table, adapter='duckdb', supported_languages=['sql', 'python'] %}
    {% if model.language == 'sql' and not churn.is_plain_swap() %}
        {{ return(dbt.materialization_table_duckdb()) }}
    {% endif %}
    {% set existing = load_cached_relation(this) %}
    {% set draft = churn.begin_draft('table', existing) %}
    {#- dbt runs Python only from a materialization itself, not from a macro that one calls. #}
    {% call statement('main', language=model.language) -%}
        {{- create_table_as(false, draft, compiled_code, model.language) }}
    {%- endcall %}
    {{ return(churn.swap_in(draft, existing)) }}
{% endmaterialization %}

{% materialization view, adapter='duckdb' %}
    {% if not churn.is_plain_swap() %}
        {{ return((dbt.get('materialization_view_duckdb') or dbt.materialization_view_default)()) }}
    {% endif %}
    {% set existing = load_cached_relation(this) %}
    {% set draft = churn.begin_draft('view', existing) %}
    {% call statement('main') %}{{ create_view_as(draft, compiled_code) }}{% endcall %}
    {{ return(churn.swap_in(draft, existing)) }}
{% endmaterialization %}

{# A table with keys, or one in an attached database, may not take a rename. A host gets here only
   if it lets packages override materializations. #}
{% macro is_plain_swap() %}
    {% set constraints = model.constraints or model.columns.values() | selectattr('constraints') | list %}
    {{ return(not (constraints or churn.is_in_host()) and this.database == target.database) }}
{% endmacro %}

{# Where to build: under the model's own name, if there is nothing to replace. #}
{% macro begin_draft(type, existing) %}
    {% set draft = this.incorporate(type=type) %}
    {% if existing %}
        {% set draft = make_intermediate_relation(draft) %}
        {% do drop_relation_if_exists(load_cached_relation(draft)) %}
    {% endif %}
    {% if pre_hooks %}
        {% do run_hooks(pre_hooks, inside_transaction=false) %}
        {% do run_hooks(pre_hooks, inside_transaction=true) %}
    {% endif %}
    {{ return(draft) }}
{% endmacro %}

{% macro swap_in(draft, existing) %}
    {% set relation = this.incorporate(type=draft.type) %}
    {% if existing %}
        {% call statement('swap') %}
            drop {{ existing.type }} {{ existing }} cascade;
            alter {{ draft.type }} {{ draft }} rename to {{ adapter.quote(relation.identifier) }}
        {% endcall %}
        {% do adapter.cache_dropped(existing) %}
    {% endif %}
    {% if config.get('indexes') and draft.type == 'table' %}{% do create_indexes(relation) %}{% endif %}
    {% if post_hooks %}{% do run_hooks(post_hooks, inside_transaction=true) %}{% endif %}
    {% if config.get('grants') %}{% do apply_grants(relation, config.get('grants'), false) %}{% endif %}
    {% if config.get('persist_docs') %}{% do persist_docs(relation, model) %}{% endif %}
    {% do adapter.commit() %}
    {% if post_hooks %}{% do run_hooks(post_hooks, inside_transaction=false) %}{% endif %}
    {{ return({'relations': [relation]}) }}
{% endmacro %}

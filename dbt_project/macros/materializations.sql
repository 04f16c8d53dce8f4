{# dbt builds each model under another name and swaps it in, which takes longer than most models
   do. These build a model in place if there is nothing to replace. #}

{% materialization table, adapter='duckdb', supported_languages=['sql', 'python'] %}
    {% set existing, relation = load_cached_relation(this), this.incorporate(type='table') %}
    {% if existing and model.language == 'sql' %}
        {{ return(dbt.materialization_table_duckdb()) }}
    {% endif %}
    {# dbt lets no materialization hand a Python model on to another, so its swap is done here. #}
    {% set draft = make_intermediate_relation(relation) if existing else relation %}
    {% do drop_relation_if_exists(load_cached_relation(draft)) %}
    {% do begin_building() %}
    {% call statement('main', language=model.language) -%}
        {{- create_table_as(false, draft, compiled_code, model.language) }}
    {%- endcall %}
    {% if existing %}
        {% do adapter.drop_relation(existing) %}
        {% do adapter.rename_relation(draft, relation) %}
    {% endif %}
    {% do create_indexes(relation) %}
    {{ return(end_building(relation)) }}
{% endmaterialization %}

{% materialization view, adapter='duckdb' %}
    {% if load_cached_relation(this) %}
        {{ return(dbt.materialization_view_duckdb()) }}
    {% endif %}
    {% set relation = this.incorporate(type='view') %}
    {% do begin_building() %}
    {% call statement('main') %}{{ create_view_as(relation, compiled_code) }}{% endcall %}
    {{ return(end_building(relation)) }}
{% endmaterialization %}

{% macro begin_building() %}
    {% do run_hooks(pre_hooks, inside_transaction=false) %}
    {% do run_hooks(pre_hooks, inside_transaction=true) %}
{% endmacro %}

{% macro end_building(relation) %}
    {% do run_hooks(post_hooks, inside_transaction=true) %}
    {% do persist_docs(relation, model) %}
    {% do adapter.commit() %}
    {% do run_hooks(post_hooks, inside_transaction=false) %}
    {{ return({'relations': [relation]}) }}
{% endmacro %}

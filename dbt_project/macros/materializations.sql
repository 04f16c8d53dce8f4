{# dbt builds each model under another name and swaps it in, which takes longer than most models
   do. With nothing to replace, these build in place. #}

{% materialization table, adapter='duckdb', supported_languages=['sql', 'python'] %}
    {% set existing, relation = load_cached_relation(this), this.incorporate(type='table') %}
    {# dbt lets no materialization hand a Python model on to another. #}
    {% if existing and model.language == 'sql' %}
        {{ return(dbt.materialization_table_duckdb()) }}
    {% endif %}
    {% do begin_in_place() %}
    {% if existing %}
        {# In the same transaction, so a failure brings it back. #}
        {% call statement('drop') %}drop {{ existing.type }} {{ existing }}{% endcall %}
    {% endif %}
    {% call statement('main', language=model.language) -%}
        {{- create_table_as(false, relation, compiled_code, model.language) }}
    {%- endcall %}
    {% do create_indexes(relation) %}
    {{ return(end_in_place(relation)) }}
{% endmaterialization %}

{% materialization view, adapter='duckdb' %}
    {% if load_cached_relation(this) %}
        {{ return(dbt.materialization_view_duckdb()) }}
    {% endif %}
    {% set relation = this.incorporate(type='view') %}
    {% do begin_in_place() %}
    {% call statement('main') %}{{ create_view_as(relation, compiled_code) }}{% endcall %}
    {{ return(end_in_place(relation)) }}
{% endmaterialization %}

{% macro begin_in_place() %}
    {% do run_hooks(pre_hooks, inside_transaction=false) %}
    {% do run_hooks(pre_hooks, inside_transaction=true) %}
{% endmacro %}

{% macro end_in_place(relation) %}
    {% do run_hooks(post_hooks, inside_transaction=true) %}
    {% do persist_docs(relation, model) %}
    {% do adapter.commit() %}
    {% do run_hooks(post_hooks, inside_transaction=false) %}
    {{ return({'relations': [relation]}) }}
{% endmacro %}

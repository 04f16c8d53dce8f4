{# dbt builds each model under another name and swaps it in, which takes longer than most models
   do. With nothing to replace, these build in place. Every other case is left to dbt. #}

{% macro is_plain_and_new() %}
    {% for extra in ('pre-hook', 'post-hook', 'indexes', 'grants', 'persist_docs') if model.config.get(extra) %}
        {{ return(false) }}
    {% endfor %}
    {{ return(load_cached_relation(this) is none) }}
{% endmacro %}

{% materialization table, adapter='duckdb', supported_languages=['sql', 'python'] %}
    {% if not is_plain_and_new() %}
        {{ return(dbt.materialization_table_duckdb()) }}
    {% endif %}
    {% set relation = this.incorporate(type='table') %}
    {% call statement('main', language=model.language) -%}
        {{- create_table_as(false, relation, compiled_code, model.language) }}
    {%- endcall %}
    {% do adapter.commit() %}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}

{% materialization view, adapter='duckdb' %}
    {% if not is_plain_and_new() %}
        {{ return(dbt.materialization_view_duckdb()) }}
    {% endif %}
    {% set relation = this.incorporate(type='view') %}
    {% call statement('main') -%}
        {{ create_view_as(relation, compiled_code) }}
    {%- endcall %}
    {% do adapter.commit() %}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}

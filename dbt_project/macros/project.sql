{# Whether this project has been installed as a package in another. #}
{% macro is_in_host() %}
    {{ return(project_name != 'churn') }}
{% endmacro %}

{# In a host these models have a schema of their own in every target, so no name can collide.
   dbt uses a package's macro for that package's models only. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {%- set is_plain = custom_schema_name == 'churn' and project_name == 'churn' -%}
    {{ dbt.default__generate_schema_name(none if is_plain else custom_schema_name, node) }}
{%- endmacro %}

{% macro refuse(sentence) %}
    {{ exceptions.raise_compiler_error('ChurnError: ' ~ sentence ~ '\n\n') }}
{% endmacro %}

{# A table that `landing` writes, and so one that is read only after it. #}
{% macro landed(name) %}
    {% do ref('churn', 'settings') %}
    {{ return(source('churn_landed', name)) }}
{% endmacro %}

{# A query's rows; none while dbt parses, or compiles a project that it has not yet built. #}
{% macro rows_if_built(relation, query) %}
    {{ return(run_query(query).rows if execute and load_relation(relation) else []) }}
{% endmacro %}

{# dbt cannot find refs in its graph while it parses, so two folders are listed by hand. This
   stops the build if a model in the folder is not listed. #}
{% macro require_listed(names, folder, list_file) %}
    {% for node in (graph.nodes.values() if execute else []) if node.resource_type == 'model' %}
        {% if node.fqn[:2] == ['churn', folder] and node.name not in names %}
            {{ refuse("Add '" ~ node.name ~ "' to the list in dbt_project/macros/" ~ list_file ~ ".") }}
        {% endif %}
    {% endfor %}
{% endmacro %}

{# A row for each of these models, from which Python finds their tables. #}
{% macro relations_of(names) -%}
    {%- for name in names %}
    select '{{ name }}' as table_name, {{ quoted(ref('churn', name).render()) }} as relation
    {{ 'union all' if not loop.last }}
    {%- endfor %}
{%- endmacro %}

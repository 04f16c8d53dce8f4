{% macro refuse(sentence) %}
    {{ exceptions.raise_compiler_error('ChurnError: ' ~ sentence ~ '\n\n') }}
{% endmacro %}

{# dbt cannot find refs in its graph while it parses, so two folders are listed by hand. This
   returns the listed models' nodes, and stops the build if one in the folder is not listed. #}
{% macro listed_nodes(names, folder, list_file) %}
    {% set nodes = {} %}
    {% for node in (graph.nodes.values() if execute else []) if node.resource_type == 'model' %}
        {% if node.name in names %}
            {% do nodes.update({node.name: node}) %}
        {% elif node.fqn[1] == folder %}
            {{ refuse("Add '" ~ node.name ~ "' to the list in dbt_project/macros/" ~ list_file ~ ".") }}
        {% endif %}
    {% endfor %}
    {{ return(nodes) }}
{% endmacro %}

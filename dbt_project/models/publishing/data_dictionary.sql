{%- for name in marts() %}
-- depends_on: {{ ref(name) }}
{%- endfor %}
{% set nodes = listed_nodes(marts(), 'marts', 'marts.sql') %}

with described (mart, is_view, column_name, description) as (
    values
    {%- for name, node in nodes.items() %}
    {%- set is_view = node.config.meta.get('publish_as_view', false) %}
    {%- for column in node.columns.values() %}
    ('{{ name }}', {{ is_view }}, {{ quoted(column.name) }}, {{ quoted(column.description) }}),
    {%- endfor %}
    ('{{ name }}', {{ is_view }}, null, {{ quoted(node.description) }}){{ ',' if not loop.last }}
    {%- endfor %}
)

select * from described
union all
select
    'customer_features' as mart,
    false as is_view,
    feature as column_name,
    label as description
from {{ ref('feature_catalog') }}

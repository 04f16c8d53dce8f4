{%- for name in marts() %}
-- depends_on: {{ ref(name) }}
{%- endfor %}
{% set nodes = listed_nodes(marts(), 'marts', 'marts.sql') %}

with described (position, mart, is_view, order_by, column_name, description) as (
    values
    {%- for name, node in nodes.items() %}
    {%- set mart = [
        marts().index(name), quoted(name), node.config.meta.get('publish_as_view', false),
        quoted(node.config.meta.get('order_by'))
    ] | join(', ') %}
    {%- for column in node.columns.values() %}
    ({{ mart }}, {{ quoted(column.name) }}, {{ quoted(column.description) }}),
    {%- endfor %}
    ({{ mart }}, null, {{ quoted(node.description) }}){{ ',' if not loop.last }}
    {%- endfor %}
)

select * from described
union all
select
    described.position,
    described.mart,
    described.is_view,
    described.order_by,
    catalog.feature as column_name,
    catalog.label as description
from described
cross join {{ ref('feature_catalog') }} as catalog
where described.mart = 'customer_features' and described.column_name is null

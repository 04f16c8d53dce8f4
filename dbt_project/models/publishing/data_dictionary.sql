{% do require_listed(marts(), 'marts', 'marts.sql') %}

with described (position, mart, relation, is_view, order_by, column_name, description) as (
    values
    {%- for name in marts() %}
    {%- set node = graph.nodes['model.churn.' ~ name] if execute else model %}
    {%- set meta = node.config.meta or {} %}
    {%- set mart = [
        loop.index0, quoted(name), quoted(ref('churn', name).render()),
        meta.get('publish_as_view', false), quoted(meta.get('order_by'))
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
    described.relation,
    described.is_view,
    described.order_by,
    catalog.feature as column_name,
    catalog.label as description
from described
cross join {{ ref('churn', 'feature_catalog') }} as catalog
where described.mart = 'customer_features' and described.column_name is null

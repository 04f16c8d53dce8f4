{% do require_listed(marts(), 'marts', 'marts.sql') %}

{%- set entries = [] %}
{%- for name in marts() %}
{%- set node = graph.nodes['model.churn.' ~ name] if execute else model %}
{%- set meta = node.config.meta or {} %}
{%- set mart = [
    loop.index0, quoted(name), quoted(ref('churn', name).render()),
    meta.get('publish_as_view', false), quoted(meta.get('order_by'))
] %}
{%- for column in node.columns.values() %}
{%- do entries.append(mart + [quoted(column.name), quoted(column.description)]) %}
{%- endfor %}
{%- do entries.append(mart + ['null', quoted(node.description)]) %}
{%- endfor %}

with described (position, mart, relation, is_view, order_by, column_name, description) as (
    values ({{ entries | map('join', ', ') | join('),\n(') }})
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

{{ config(materialized='view', contract={'enforced': false}) }}

select
    customers.customer_id,
    {%- for column in feature_columns() if column.kind != 'list' %}
    features.{{ adapter.quote(column.name) }},
    {%- endfor %}
    features.fold
from {{ ref('features') }} as features
inner join {{ ref('stg_customers') }} as customers on features.customer_key = customers.customer_key
where features.is_current and features.is_active

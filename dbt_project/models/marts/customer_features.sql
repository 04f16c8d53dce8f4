{{ config(materialized='view', contract={'enforced': false}) }}

select
    features.customer_id,
    {%- for column in feature_columns() if column.kind != 'list' %}
    features.{{ adapter.quote(column.name) }},
    {%- endfor %}
    features.fold
from {{ ref('features') }} as features
where features.is_current and features.is_active

{{ config(materialized='view', contract={'enforced': false}) }}

select
    {{ as_given('features.customer_id') }} as customer_id,
    {%- for column in feature_columns() if column.kind != 'list' %}
    features.{{ adapter.quote(column.name) }},
    {%- endfor %}
    features.fold
from {{ ref('churn', 'features') }} as features
where features.is_current and features.is_active

select * from {{ ref('churn', 'attribute_history') }}

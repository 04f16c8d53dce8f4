{{ config(materialized='view') }}

select
    test_customers,
    1 - predicted_churn_rate as predicted_return_rate,
    1 - actual_churn_rate as actual_return_rate,
    roc_auc,
    brier
from {{ ref('churn', 'model_metrics') }}
where model_name = 'lapsed'
{{ or_as_stored() }}

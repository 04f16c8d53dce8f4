{#- Here publishing makes the table. In a host this is it, and it outlasts a failed build. -#}
{{ config(
    materialized='table' if is_in_host() else 'view', contract={'enforced': not is_in_host()}
) }}

-- depends_on: {{ ref('churn', 'backtest_check') }}

select
    {{ as_given('plan.customer_id') }} as customer_id,
    plan.* {{ but(
        'customer_id', 'purchase_probability_30d', 'loss_probability', 'level_error',
        'revenue_error', 'value_at_risk'
    ) }}
from {{ ref('churn', 'customer_risk_plan') }} as plan

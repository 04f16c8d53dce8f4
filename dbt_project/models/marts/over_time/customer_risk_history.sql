{{ config(materialized='view', contract={'enforced': not is_in_host()}) }}

-- depends_on: {{ source('churn_history', 'scores') }}, {{ source('churn_history', 'changes') }}

select
    {{ as_given('points.customer_id') }} as customer_id,
    points.as_of,
    points.churn_probability,
    points.risk_tier,
    points.previous_tier,
    points.is_tier_change,
    points.is_replayed
from {{ ref('churn', 'risk_points') }} as points

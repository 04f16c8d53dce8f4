{{ config(materialized='view') }}

-- A run is kept only once its model is.
-- depends_on: {{ ref('stored_model') }}

select
    risk.customer_id,
    risk.as_of,
    risk.churn_probability,
    scores.purchase_probability_30d,
    risk.risk_tier,
    risk.recommended_action,
    risk.first_purchase_date,
    risk.last_purchase_date
from {{ ref('customer_risk') }} as risk
inner join {{ ref('customer_stakes') }} as customers on risk.customer_id = customers.customer_id
left join {{ ref('scores') }} as scores on customers.snapshot_id = scores.snapshot_id

{{ config(materialized='view', contract={'enforced': not is_in_host()}) }}

select
    history.customer_id,
    history.as_of,
    history.previous_tier,
    history.risk_tier,
    history.churn_probability,
    coalesce(tiers.tier_rank = 1, false) as is_newly_high
from {{ ref('churn', 'customer_risk_history') }} as history
inner join {{ ref('churn', 'settings') }} as settings on history.as_of = settings.as_of
left join {{ ref('churn', 'tiers') }} as tiers on history.risk_tier = tiers.risk_tier
where history.is_tier_change

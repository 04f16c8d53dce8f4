{{ config(materialized='view') }}

select
    history.customer_id,
    history.as_of,
    history.previous_tier,
    history.risk_tier,
    history.churn_probability,
    coalesce(tiers.tier_rank = 1, false) as is_newly_high
from {{ ref('customer_risk_history') }} as history
inner join {{ source('landed', 'settings') }} as settings on history.as_of = settings.as_of
left join {{ ref('tiers') }} as tiers on history.risk_tier = tiers.risk_tier
where history.is_tier_change

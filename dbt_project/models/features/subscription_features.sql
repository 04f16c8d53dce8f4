select
    snapshot_id,
    max(case when is_running then subscribed_days end) as subscribed_days,
    max(days_ago) as days_since_signup,
    min(days_ago) as days_since_last_start,
    case when not bool_or(is_running) then min(ended_days_ago) end as days_since_leaving,
    max(spell) - 1 as earlier_spells,
    count(case when is_running then 1 end) as running_subscriptions,
    -- A customer can leave only when their longest contract lets them.
    max_by(interval_months, (is_running, interval_months)) as billing_months,
    max(days_to_renewal) as days_to_renewal,
    bool_and(case when is_running then is_in_trial end) as is_in_trial,
    {{ of_main_subscription('plan') }} as plan,
    sum(case when is_running then mrr end) as monthly_price,
    sum(case when is_running then seats end) as seats,
    min(case when price_change > 0 and is_same_offer then days_ago end) as days_since_price_rise,
    max(if(price_change > 0 and not is_same_offer and days_ago < 180, 1, 0)) = 1 as has_upgraded,
    max(if(price_change < 0 and days_ago < 180, 1, 0)) = 1 as has_downgraded
from {{ ref('churn', 'subscription_history') }}
group by snapshot_id

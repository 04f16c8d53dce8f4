with settings as (
    select * from {{ ref('churn', 'settings') }}
),

customers as (
    select
        *,
        case
            when churn_probability is not null then 100 * count(churn_probability) over (
                order by churn_probability nulls last
            ) / count(churn_probability) over ()
        end as risk_percentile
    from {{ ref('churn', 'customer_stakes') }}
),

plan as (
    select options.*
    from {{ ref('churn', 'action_options') }} as options
    left join {{ ref('churn', 'allocation') }} as taken
        on options.snapshot_id = taken.snapshot_id and options.action = taken.action
    where if(options.is_contested, taken.action is not null, options.is_default)
)

select
    customers.customer_id,
    settings.as_of,
    customers.churn_probability,
    case
        when customers.has_given_notice then 'Notice'
        when terms.days_since_leaving < settings.grace_days then 'Grace'
        when customers.has_churned then 'Churned'
        else coalesce(tiers.risk_tier, 'Unscored')
    end as risk_tier,
    customers.risk_percentile,
    {%- for column in ('reasons_raise_risk', 'reason_1', 'reason_2', 'reason_3') %}
    case when not (customers.has_churned and settings.is_labelled) then scores.{{ column }} end
        as {{ column }},
    {%- endfor %}
    plan.action as recommended_action,
    plan.expected_profit,
    customers.do_not_contact,
    customers.open_campaign,
    customers.customer_value,
    customers.revenue_at_risk,
    {{ add_days('settings.as_of', 'scores.days_to_next_order') }} as likely_next_order_date,
    scores.expected_purchases_window,
    scores.expected_purchases_year,
    scores.expected_revenue_window,
    scores.expected_revenue_year,
    scores.one_year_survival as not_lapsing_1y_probability,
    scores.return_probability,
    {{ add_days('settings.as_of', '-coalesce(rfm.tenure_days, terms.days_since_signup)') }}
        as first_purchase_date,
    {{ add_days('settings.as_of', '-coalesce(rfm.recency_days, terms.days_since_last_start)') }}
        as last_purchase_date,
    rfm.purchases_total,
    cast(rfm.spend_total as double) as spend_total,
    segments.rfm_segment,
    net.net_spend_total,
    round(cast(rfm.spend_total as double) - net.net_spend_total, 4) as refunds_total,
    scores.revenue_if_retained,
    customers.value_of_save,
    plan.churn_reduction,
    plan.contact_cost,
    subscribers.mrr,
    subscribers.mrr * if(customers.has_given_notice, 1, customers.churn_probability) as mrr_at_risk,
    {{ add_days('settings.as_of', 'subscribers.days_to_renewal') }} as next_renewal_date,
    scores.risk_if_silent_30d,
    scores.expected_revenue_window_low,
    scores.expected_revenue_window_high,
    scores.purchase_probability_30d,
    customers.loss_probability,
    customers.level_error,
    customers.revenue_error,
    customers.value_at_risk
from customers
cross join settings
left join {{ ref('churn', 'scores') }} as scores
    on customers.snapshot_id = scores.snapshot_id and not customers.has_given_notice
left join {{ ref('churn', 'subscription_features') }} as terms
    on customers.snapshot_id = terms.snapshot_id
left join {{ ref('churn', 'subscriber_values') }} as subscribers
    on customers.snapshot_id = subscribers.snapshot_id
left join {{ ref('churn', 'rfm_features') }} as rfm on customers.snapshot_id = rfm.snapshot_id
left join {{ ref('churn', 'rfm_segments') }} as segments
    on customers.snapshot_id = segments.snapshot_id
left join {{ ref('churn', 'order_values') }} as net on customers.snapshot_id = net.snapshot_id
left join {{ ref('churn', 'tiers') }} as tiers on {{ is_in_tier('customers.churn_probability') }}
left join plan on customers.snapshot_id = plan.snapshot_id

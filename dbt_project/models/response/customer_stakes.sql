with settings as (
    select * from {{ ref('churn', 'settings') }}
),

-- Two ids that turn out to be one person's may be in a campaign each.
members as (
    select
        customer_key,
        min(campaign) as campaign
    from {{ ref('churn', 'campaign_outcomes') }}
    where is_open
    group by customer_key
),

paused as (
    select distinct customer_id from {{ ref('churn', 'stg_subscriptions') }}
    where is_paused
),

standing as (
    select
        snapshots.snapshot_id,
        snapshots.customer_id,
        snapshots.draw,
        snapshots.is_active,
        not snapshots.is_active or coalesce(given.is_churned, false) as has_churned,
        notices.customer_key is not null as has_given_notice,
        snapshots.is_active and cancellations.customer_key is not null as has_cancelled,
        not snapshots.is_active and paused.customer_id is not null as has_paused,
        coalesce(given.customer_value, settings.customer_value) as set_value,
        coalesce(contacts.do_not_contact, false) as do_not_contact,
        members.campaign as open_campaign
    from {{ ref('churn', 'snapshots') }} as snapshots
    cross join settings
    left join {{ ref('churn', 'labelled_snapshots') }} as given
        on snapshots.customer_key = given.customer_key and given.is_current
    left join {{ ref('churn', 'stg_contacts') }} as contacts
        on snapshots.customer_id = contacts.customer_id
    left join members on snapshots.customer_key = members.customer_key
    left join {{ ref('churn', 'notices') }} as notices
        on snapshots.customer_key = notices.customer_key and notices.cutoff_index = 0
    left join {{ ref('churn', 'cancellations') }} as cancellations
        on snapshots.customer_key = cancellations.customer_key
    left join paused on snapshots.customer_id = paused.customer_id
    where snapshots.is_current
),

scored as (
    select
        standing.*,
        case
            when not standing.has_given_notice
                then coalesce(scores.churn_probability, 1 - scores.return_probability)
        end as loss_probability,
        scores.remaining_revenue,
        scores.shared_error / scores.churn_probability as level_error,
        scores.revenue_error,
        scores.revenue_if_retained,
        -- Some who miss the window come back later in the year, so not all of it is at risk.
        if(
            standing.has_given_notice,
            subscribers.mrr * greatest(0, 365 - subscribers.days_to_renewal) / {{ month_days() }},
            abs(scores.revenue_if_retained - scores.expected_revenue_year)
        ) as revenue_at_stake,
        coalesce(
            subscribers.monthly_price,
            scores.expected_revenue_window / scores.expected_purchases_window
        ) as order_value
    from standing
    left join {{ ref('churn', 'subscriber_values') }} as subscribers
        on standing.snapshot_id = subscribers.snapshot_id
    left join {{ ref('churn', 'scores') }} as scores on standing.snapshot_id = scores.snapshot_id
),

valued as (
    select
        scored.*,
        case
            when scored.is_active then 'active'
            -- No campaign brings back someone who has no chance of returning unasked.
            when scored.loss_probability <= 0.95 then 'lapsed'
        end as audience,
        (scored.is_active and scored.has_churned) or scored.has_given_notice as is_gone,
        coalesce(
            scored.set_value,
            coalesce(scored.remaining_revenue, scored.revenue_if_retained) * settings.margin_rate
        ) as margin,
        coalesce(
            scored.set_value,
            scored.revenue_at_stake * settings.margin_rate / nullif(scored.loss_probability, 0)
        ) as saved_margin
    from scored
    cross join settings
)

select
    snapshot_id,
    customer_id,
    draw,
    has_churned,
    has_given_notice,
    audience,
    do_not_contact,
    open_campaign,
    -- Those held out of an open campaign must be left alone too.
    not is_gone and not has_cancelled and not has_paused and not do_not_contact
    and open_campaign is null as may_be_contacted,
    loss_probability,
    level_error,
    revenue_error,
    order_value,
    case when not has_churned then loss_probability end as churn_probability,
    case when not is_gone then margin end as customer_value,
    case when not is_gone then saved_margin end as value_of_save,
    case when has_given_notice or not has_churned then revenue_at_stake end as revenue_at_risk,
    case when not has_churned then loss_probability * saved_margin end as value_at_risk
from valued

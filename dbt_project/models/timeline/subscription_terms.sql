with settings as (
    select * from {{ ref('churn', 'settings') }}
),

given as (
    select
        customers.customer_key,
        subscriptions.* {{ but('customer_id') }},  -- noqa: RF02
        row_number() over in_order as place,
        {{ days_between('lag(subscriptions.ended_on) over in_order', 'subscriptions.started_on') }}
            as gap
    from {{ ref('churn', 'stg_subscriptions') }} as subscriptions
    inner join {{ ref('churn', 'stg_customers') }} as customers
        on subscriptions.customer_id = customers.customer_id
    window in_order as (
        partition by customers.customer_key
        -- An end comes last, as it may lie after a cutoff.
        order by
            subscriptions.started_on, subscriptions.interval_months, subscriptions.mrr,
            subscriptions.plan, subscriptions.ended_on nulls last
    )
),

habits as (
    select
        -- Some tables end a period on its last day, which is the day before a billing day.
        if(
            count(case
                when gap = 1 or day(started_on) = day({{ add_days('ended_on', 1) }}) then 1
            end)
            > 1.5 * count(case when gap = 0 or day(started_on) = day(ended_on) then 1 end) + 5,
            1, 0
        ) as days_short,
        median(case when is_trial then {{ days_between('started_on', 'ended_on') }} end)
            as trial_days
    from given
),

dated as (
    select
        given.*  -- noqa: RF02
        {{ but(
            'gap', 'ended_on', 'trial_ends_on', 'is_trial', 'is_paused'
        ) }},
        case
            when {{ add_days('given.ended_on', 'habits.days_short') }} <= settings.as_of
                then {{ add_days('given.ended_on', 'habits.days_short') }}
        end as ended_on,
        greatest(given.started_on, given.trial_ends_on, case
            when given.is_trial and habits.trial_days <= 62
                then {{ add_days('given.started_on', 'habits.trial_days + habits.days_short') }}
        end) as paid_from,
        settings.grace_days
    from given
    cross join habits
    cross join settings
),

starts as (
    select
        customer_key,
        started_on,
        sum(mrr) as mrr,
        sum(seats) as seats,
        min(plan) as plan
    from dated
    group by customer_key, started_on
),

-- What has ended is replaced by all that starts next, if that is within the grace.
ends as (
    select
        dated.customer_key,
        min(starts.started_on) as started_on,
        min(dated.mrr) as mrr,
        min(dated.seats) as seats,
        min(dated.plan) as plan
    from dated
    inner join starts
        on
            dated.customer_key = starts.customer_key and dated.started_on < starts.started_on
            and {{ days_between('dated.ended_on', 'starts.started_on') }}
            between 0 and dated.grace_days
    group by dated.customer_key, dated.place
),

changes as (
    select
        starts.customer_key,
        starts.started_on,
        sum(ends.mrr) = 0 as was_free,
        cast(starts.mrr as double) / nullif(sum(ends.mrr), 0) - 1 as change,
        coalesce(starts.plan = min(ends.plan), true)
        and coalesce(starts.seats = sum(ends.seats), true) as is_same_offer
    from starts
    inner join ends
        on starts.customer_key = ends.customer_key and starts.started_on = ends.started_on
    group by starts.customer_key, starts.started_on, starts.mrr, starts.plan, starts.seats
),

followed as (
    select
        *,  -- noqa: RF02
        {{ days_between(
            "max(coalesce(dated.ended_on, date '9999-01-01')) over (partition by customer_key "
            ~ 'order by dated.place rows between unbounded preceding and 1 preceding)',
            'started_on'
        ) }} as gap,
        lag(dated.interval_months) over (partition by customer_key order by dated.place)
            as earlier_interval
    from dated
    left join changes using (customer_key, started_on)
),

-- A run has no day without a subscription, and a spell no gap longer than the grace.
grouped as (
    select
        *,
        count(case when coalesce(gap > 0, true) then 1 end) over so_far as run,
        count(case when coalesce(gap > grace_days, true) then 1 end) over so_far as spell,
        max(case when coalesce(gap > grace_days, true) then started_on end) over so_far
            as spell_started_on,
        max(case
            when
                coalesce(gap > grace_days, true) or interval_months != earlier_interval
                or paid_from > started_on or was_free
                then paid_from
        end) over so_far as first_billed_on
    from followed
    window so_far as (partition by customer_key order by place)
),

-- In some businesses a change of plan restarts the billing year. The days of leaving tell.
anchors as (
    select
        count(case when {{ ends_on_a_billing_day('first_billed_on') }} then 1 end)
            as fitting_first_billed_on,
        count(case when {{ ends_on_a_billing_day('paid_from') }} then 1 end) as fitting_paid_from
    from grouped
    where
        interval_months > 1 and first_billed_on < paid_from
        and ended_on > {{ add_days('paid_from', 7) }}
)

select
    grouped.customer_key,
    grouped.run,
    grouped.spell,
    grouped.started_on,
    grouped.paid_from,
    grouped.ended_on,
    grouped.notice_on,
    grouped.plan,
    grouped.mrr,
    grouped.seats,
    grouped.interval_months,
    if(
        anchors.fitting_first_billed_on > anchors.fitting_paid_from,
        grouped.first_billed_on, grouped.paid_from
    ) as billed_from,
    {{ days_between('grouped.spell_started_on', 'grouped.started_on') }} as days_in_spell,
    {{ days_between('grouped.started_on', 'grouped.ended_on') }} as days_to_end,
    {{ days_between('grouped.started_on', 'grouped.paid_from') }} as days_to_trial_end,
    case when abs(grouped.change) > 0.001 then grouped.change end as price_change,
    grouped.is_same_offer
from grouped
cross join anchors

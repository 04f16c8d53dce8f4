with settings as (
    select * from {{ ref('churn', 'settings') }}
    where not is_scoring
),

lengths as (
    select usual.silent_days
    from (values (30), (60), (90), (180), (365), (545), (730)) as usual (silent_days)
    union
    select window_days as silent_days from settings
),

options as (
    select
        lengths.silent_days,
        -- Up to a year to come back in, if the history has room for it.
        least(365, cast(floor(
            ({{ days_between('settings.first_day', 'settings.as_of') }} - lengths.silent_days) / 2
        ) as integer)) as follow_up_days
    from lengths
    cross join settings
),

-- Each purchase starts a silence, which the next purchase ends.
silences as (
    select
        {{ days_between('purchases.purchase_date', 'settings.as_of') }} as age,
        {{ days_between('purchases.purchase_date', 'purchases.next_purchase_date') }} as gap,
        count(*) as silences
    from {{ ref('churn', 'purchase_days') }} as purchases
    cross join settings
    group by age, gap
),

repeat_revenue as (
    select
        purchases.days_since_previous as gap,
        cast(sum(coalesce(purchases.spend, 1)) as double) as revenue
    from {{ ref('churn', 'purchase_days') }} as purchases
    cross join settings
    where
        purchases.days_since_previous is not null
        and {{ days_between('purchases.purchase_date', 'settings.as_of') }} < 365
    group by purchases.days_since_previous
),

late as (
    select
        options.silent_days,
        sum(if(repeat_revenue.gap > options.silent_days, repeat_revenue.revenue, 0))
        / sum(repeat_revenue.revenue) as late_revenue_share
    from options
    cross join repeat_revenue
    group by options.silent_days
)

select
    options.silent_days,
    options.follow_up_days,
    cast(coalesce(sum(silences.silences), 0) as bigint) as silences,
    sum(if(silences.gap <= options.silent_days + options.follow_up_days, silences.silences, 0))
    / sum(silences.silences) as came_back_share,
    max(late.late_revenue_share) as late_revenue_share
from options
left join silences
    on
        coalesce(silences.gap, silences.age) > options.silent_days
        and silences.age >= options.silent_days + options.follow_up_days
left join late on options.silent_days = late.silent_days
where options.follow_up_days >= 15
group by options.silent_days, options.follow_up_days
{{ or_as_stored() }}

-- What those who were active on each cutoff's date, one to three years before, then went on to do.
with settings as (
    select * from {{ ref('churn', 'settings') }}
    where not is_scoring
),

anniversaries as (
    select
        cutoff_index,
        cutoff_date,
        {{ each_integer(1, 3) }} as years_back
    from {{ ref('churn', 'cutoffs') }}
),

dated as (
    select
        *,
        {{ add_days('cutoff_date', '-round(365.25 * years_back)') }} as cohort_date
    from anniversaries
),

spans as (
    select
        dated.*,
        {{ add_days('dated.cohort_date', '-settings.window_days') }} as day_before,
        {{ add_days('dated.cohort_date', 'settings.window_days') }} as last_day
    from dated
    cross join settings
    where
        {{ days_between('settings.first_day', 'dated.cohort_date') }} >= 0.9 * settings.window_days
),

-- A gap in the export, or a campaign, would pass for what customers do by themselves.
disturbances as (
    select
        first_day,
        last_day
    from {{ ref('churn', 'missing_days') }}
    union
    select
        started_on as first_day,
        started_on as last_day
    from {{ ref('churn', 'campaign_members') }}
),

cohorts as (
    select spans.*
    from spans
    left join disturbances
        on spans.last_day >= disturbances.first_day and spans.day_before < disturbances.last_day
    where spans.last_day <= spans.cutoff_date and disturbances.first_day is null
),

-- Only ratios are taken, which so many customers give well enough.
sampled as (
    select customers.customer_key
    from {{ ref('churn', 'stg_customers') }} as customers
    where
        customers.draw
        < (select 50000 / count(*) from {{ ref('churn', 'stg_customers') }})
),

flows as (
    {{ net_flows() }}
),

members as (
    select
        cohorts.cutoff_index,
        cohorts.years_back,
        {%- for measure in ('purchases', 'revenue') %}
        sum(if(flows.day <= cohorts.cohort_date, flows.{{ measure }}, 0)) as {{ measure }}_before,
        sum(if(flows.day > cohorts.cohort_date, flows.{{ measure }}, 0)) as {{ measure }}_after,
        {%- endfor %}
        flows.customer_key
    from flows
    inner join sampled on flows.customer_key = sampled.customer_key
    inner join cohorts on flows.day > cohorts.day_before and flows.day <= cohorts.last_day
    group by cohorts.cutoff_index, cohorts.years_back, flows.customer_key
)

select
    cutoff_index,
    years_back,
    count(*) as customers,
    count(case when purchases_after = 0 then 1 end) as churners,
    cast(sum(purchases_before) as double) as purchases_before,
    cast(sum(purchases_after) as double) as purchases_after,
    cast(sum(revenue_before) as double) as revenue_before,
    cast(sum(revenue_after) as double) as revenue_after
from members
where members.purchases_before > 0
group by cutoff_index, years_back

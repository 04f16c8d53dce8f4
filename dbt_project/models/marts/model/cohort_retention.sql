with purchases as (
    select
        customer_key,
        cast(date_trunc('quarter', purchase_date) as date) as quarter_start,
        {{ add_days('purchase_date', '-days_since_previous') }} as previous_date
    from {{ ref('churn', 'purchase_days') }}
    where {{ is_training() }}
),

-- A customer's first purchase in a quarter stands for them there.
buyers as (
    select
        firsts.quarter_start as cohort,
        purchases.quarter_start,
        count(*) as customers
    from purchases
    inner join purchases as firsts
        on purchases.customer_key = firsts.customer_key and firsts.previous_date is null
    where coalesce(purchases.previous_date < purchases.quarter_start, true)
    group by firsts.quarter_start, purchases.quarter_start
),

quarters as (
    select
        cohorts.cohort,
        cohorts.customers as cohort_size,
        settings.as_of,
        {%- set age = days_between('cohorts.cohort', 'settings.as_of') %}
        {{ each_integer(0, 'cast(' ~ age ~ ' / 89 as integer)') }}
            as quarters_later
    from buyers as cohorts
    cross join {{ ref('churn', 'settings') }} as settings
    where cohorts.cohort = cohorts.quarter_start
)

select
    quarters.cohort,
    quarters.quarters_later,
    quarters.cohort_size,
    coalesce(buyers.customers, 0) / quarters.cohort_size as buying_share
from quarters
left join buyers
    on
        quarters.cohort = buyers.cohort
        and quarters.cohort + 3 * quarters.quarters_later * interval '1' month
        = buyers.quarter_start
where
    quarters.cohort + 3 * (quarters.quarters_later + 1) * interval '1' month
    <= {{ add_days('quarters.as_of', 1) }}
{{ or_as_stored() }}

{{ config(materialized='view') }}

with settings as (
    select * from {{ ref('churn', 'settings') }}
),

cutoffs as (
    select * from {{ ref('churn', 'cutoffs') }}
),

-- A purchase, or a run of subscriptions, is the customer's latest from its start until the next.
spans as (
    select
        spans.customer_key,
        spans.active_until,
        least((select max(cutoffs.cutoff_index) from cutoffs), cast(floor(
            {{ days_between('spans.started_on', 'settings.as_of') }} / settings.period_days
        ) as integer)) as earliest_index,
        coalesce(1 + cast(floor(
            {{ days_between('spans.next_started_on', 'settings.as_of') }} / settings.period_days
        ) as integer), 0) as latest_index
    from {{ ref('churn', 'activity_spans') }} as spans
    cross join settings
),

pairs as (
    select
        customer_key,
        active_until,
        {{ each_integer('latest_index', 'earliest_index') }} as cutoff_index
    from spans
    where latest_index <= earliest_index
),

-- Those who have given notice leave nothing to predict.
known as (
    select
        pairs.customer_key,
        cutoffs.cutoff_index,
        cutoffs.cutoff_date < pairs.active_until and notices.customer_key is null as is_active
    from pairs
    inner join cutoffs on pairs.cutoff_index = cutoffs.cutoff_index
    left join {{ ref('churn', 'notices') }} as notices
        on pairs.customer_key = notices.customer_key and pairs.cutoff_index = notices.cutoff_index
    where notices.customer_key is null or pairs.cutoff_index = 0
),

-- Each cutoff's share of the row cap depends on nothing after it. The lapsed get a quarter.
rates as (
    select
        sizes.cutoff_index,
        sizes.is_active,
        cutoffs.cutoff_date,
        cutoffs.is_backtest,
        least(
            if(settings.is_scoring, 0, 1),
            greatest(
                settings.training_rows / (select count(past.cutoff_index) from cutoffs as past),
                -- Totals are settled on today's sample, which has no outcomes to slow a fit.
                if(sizes.cutoff_index = 0, settings.backtest_rows, 0)
            ) / if(sizes.is_active, 1, 4) / sizes.customers
        ) as training_rate,
        least(1, settings.backtest_rows / if(sizes.is_active, 1, 4) / sizes.customers)
            as backtest_rate
    from (
        select
            cutoff_index,
            is_active,
            count(*) as customers
        from known
        group by cutoff_index, is_active
    ) as sizes
    inner join cutoffs on sizes.cutoff_index = cutoffs.cutoff_index
    cross join settings
),

-- Turning the draw by the golden ratio samples other customers at each cutoff.
drawn as (
    select
        known.customer_key,
        rates.*,
        greatest(
            if(rates.cutoff_index = 0, 1, rates.training_rate),
            if(rates.is_backtest, rates.backtest_rate, 0)
        ) as kept_rate,
        customers.draw + known.cutoff_index * 0.618034
        - floor(customers.draw + known.cutoff_index * 0.618034) as draw
    from known
    inner join {{ ref('churn', 'stg_customers') }} as customers
        on known.customer_key = customers.customer_key
    inner join rates
        on known.cutoff_index = rates.cutoff_index and known.is_active = rates.is_active
)

select
    customer_key,
    cutoff_index,
    cutoff_date,
    is_active,
    cutoff_index = 0 as is_current,
    draw,
    case when draw < training_rate then 1 / training_rate end as training_weight,
    case when is_backtest and draw < backtest_rate then 1 / backtest_rate end as backtest_weight,
    case when is_backtest and draw < backtest_rate then 'test' end as split,
    cast(null as integer) as fold
from drawn
where draw < kept_rate

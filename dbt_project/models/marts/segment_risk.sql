-- depends_on: {{ ref('churn', 'backtest_check') }}

with customers as (
    select
        segments.segment,
        segments.segment_value,
        stakes.churn_probability,
        stakes.level_error,
        stakes.revenue_error,
        stakes.revenue_at_risk,
        stakes.value_at_risk
    from {{ ref('churn', 'snapshot_segments') }} as segments
    inner join {{ ref('churn', 'customer_stakes') }} as stakes
        on segments.snapshot_id = stakes.snapshot_id
),

-- The rate of a handful of people says nothing, except about them.
large as (
    select
        segment,
        segment_value,
        segment_value as kept_value
    from customers
    group by segment, segment_value
    having count(churn_probability) >= 10
),

today as (
    select
        segment,
        coalesce(large.kept_value, '(others)') as pooled_value,
        count(*) as customers,
        count(customers.churn_probability) as active_customers,
        sum(customers.churn_probability) as expected_churners,
        avg(customers.churn_probability) as mean_churn_probability,
        {{ total_at_risk('revenue_at_risk') }},
        {{ total_at_risk('value_at_risk') }}
    from customers
    left join large using (segment, segment_value)
    group by segment, pooled_value
),

backtest as (
    select
        segment,
        coalesce(large.kept_value, '(others)') as pooled_value,
        cast(sum(past.customers) as bigint) as customers,
        sum(past.predicted_churners) / sum(past.customers) as predicted_rate,
        sum(past.actual_churners) / sum(past.customers) as actual_rate
    from {{ ref('churn', 'segment_backtest') }} as past
    left join large using (segment, segment_value)
    group by segment, pooled_value
)

select
    today.segment,
    today.pooled_value as segment_value,
    today.* {{ but('segment', 'pooled_value') }},  -- noqa: RF02
    settings.currency,
    backtest.customers as backtest_customers,
    backtest.predicted_rate as backtest_predicted_rate,
    backtest.actual_rate as backtest_actual_rate
from today
cross join {{ ref('churn', 'settings') }} as settings
left join backtest
    on today.segment = backtest.segment and today.pooled_value = backtest.pooled_value

-- The logistic model knows nothing of the calendar. One shift of its log odds gives it the churn
-- rate that the scoring model forecasts.
with sampled as (
    select * from {{ ref('churn', 'feature_sample') }}
    where not (select bool_or(settings.is_labelled) from {{ ref('churn', 'settings') }} as settings)
),

cells as (
    select
        terms.*,
        sampled.snapshot_id,
        sampled.value as number,
        sampled.level as category
    from {{ ref('churn', 'logistic_coefficients') }} as terms
    inner join sampled on coalesce(nullif(terms.feature, ''), 'churn_probability') = sampled.feature
),

scored as (
    select round(20 * sum({{ term_value() }} * coefficient)) / 20 as log_odds
    from cells
    group by snapshot_id
),

steps as (
    select
        log_odds,
        count(*) as customers
    from scored
    group by log_odds
),

shifts as (
    select {{ each_integer(-800, 800) }} as hundredths
),

rates as (
    select
        shifts.hundredths / 100 as log_odds,
        sum(steps.customers / (1 + exp(-steps.log_odds - shifts.hundredths / 100)))
        / sum(steps.customers) as churn_rate
    from steps
    cross join shifts
    group by shifts.hundredths
),

forecast as (
    select avg(value) as churn_rate from sampled
    where feature = 'churn_probability'
)

select rates.log_odds
from rates
cross join forecast
order by abs(rates.churn_rate - forecast.churn_rate), rates.log_odds
limit 1

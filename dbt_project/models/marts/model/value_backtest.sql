with settings as (
    select * from {{ ref('churn', 'settings') }}
),

-- What each customer did in the window before the cutoff, or a subscriber's MRR held steady.
repeated as (
    select
        history.snapshot_id,
        count(*) as purchases,
        sum(history.spend) as revenue
    from {{ ref('churn', 'purchase_history') }} as history
    cross join settings
    where
        history.days_ago < settings.window_days
        and history.snapshot_id in (
            select scores.snapshot_id from {{ ref('churn', 'backtest_scores') }} as scores
        )
    group by history.snapshot_id
    union all
    select
        subscribers.snapshot_id,
        null as purchases,
        subscribers.mrr * settings.window_days / {{ month_days() }} as revenue
    from {{ ref('churn', 'subscriber_values') }} as subscribers
    inner join {{ ref('churn', 'snapshots') }} as snapshots
        on subscribers.snapshot_id = snapshots.snapshot_id
    cross join settings
    where snapshots.is_active
),

forecasts as (
    {%- for measure in ('purchases', 'revenue') %}
    {%- for method, forecast in [
        ('hazard_xgboost', 'scores.expected_' ~ measure ~ '_window'),
        ('mbg_nbd', 'scores.mbg_nbd_' ~ measure),
        ('same_as_before', 'repeated.' ~ measure)
    ] %}
    select
        '{{ measure }}' as measure,
        '{{ method }}' as method,
        outcomes.backtest_weight as weight,
        cast({{ forecast }} as double) as forecast,
        cast(outcomes.{{ measure }}_in_window as double) as actual
    from {{ ref('churn', 'backtest_scores') }} as scores
    inner join {{ ref('churn', 'training_set') }} as outcomes
        on scores.snapshot_id = outcomes.snapshot_id
    inner join repeated on scores.snapshot_id = repeated.snapshot_id
    {{ 'union all' if not (loop.last and measure == 'revenue') }}
    {%- endfor %}
    {%- endfor %}
)

select
    measure,
    method,
    avg(abs(forecast - actual)) as mean_absolute_error,
    sum(weight * forecast) as predicted_total,
    sum(weight * actual) as actual_total
from forecasts
where forecast is not null
group by measure, method
{{ or_as_stored() }}

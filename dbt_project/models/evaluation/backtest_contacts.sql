with settings as (
    select * from {{ ref('churn', 'settings') }}
),

earned as (
    select
        recommended_action,
        sum(expected_profit) as profit
    from {{ ref('churn', 'customer_risk_plan') }}
    group by recommended_action
),

-- Thresholds are compared on one action: the plan's main one, among those open to everybody.
main_action as (
    select actions.*
    from {{ ref('churn', 'actions') }} as actions
    left join earned on actions.action = earned.recommended_action
    where actions.audience = 'active' and actions.cost is not null
    order by
        actions.capacity is null desc,
        earned.profit desc nulls last,
        actions.cost / nullif(actions.save_rate, 0) asc nulls last,
        actions.action asc
    limit 1
),

tested as (
    select
        outcomes.snapshot_id,
        outcomes.split,
        coalesce(outcomes.backtest_weight, outcomes.training_weight) as weight,
        outcomes.is_churned,
        cast(outcomes.is_churned as integer) as outcome,
        outcomes.recency_days,
        outcomes.revenue_in_window,
        scores.churn_probability,
        coalesce(given.customer_value, settings.customer_value) as set_value,
        coalesce(
            outcomes.value_monthly_price * settings.window_days / {{ month_days() }},
            scores.expected_revenue_window / (1 - scores.churn_probability)
        ) as forecast_if_staying,
        coalesce(
            outcomes.value_monthly_price,
            scores.expected_revenue_window / scores.expected_purchases_window
        ) as order_value,
        ntile(10) over (
            order by
                outcomes.value_net_spend / (outcomes.tenure_days + 90),
                outcomes.value_monthly_price,
                outcomes.snapshot_id
        ) as tenth
    from {{ ref('churn', 'backtest_scores') }} as scores
    inner join {{ ref('churn', 'training_set') }} as outcomes
        on scores.snapshot_id = outcomes.snapshot_id
    left join {{ ref('churn', 'labelled_snapshots') }} as given
        on outcomes.customer_key = given.customer_key and outcomes.cutoff_date = given.cutoff_date
    cross join settings
    where outcomes.is_active
),

-- A saved churner is worth what was really spent by those who had spent alike, and stayed against
-- the same odds. The model's forecast only chooses whom to contact.
valued as (
    select
        tested.*,
        main_action.action,
        main_action.cost,
        main_action.save_rate,
        main_action.incentive
        * if(main_action.is_incentive_a_share, coalesce(tested.order_value, tested.set_value), 1)
            as incentive,
        coalesce(tested.set_value, settings.margin_rate * tested.forecast_if_staying) as forecast,
        coalesce(
            tested.set_value,
            settings.margin_rate
            * sum((1 - tested.outcome) * tested.churn_probability * tested.revenue_in_window)
                over alike
            / greatest(1e-9, sum((1 - tested.outcome) * tested.churn_probability) over alike)
        ) as real_value
    from tested
    cross join main_action
    cross join settings
    window alike as (partition by tested.tenth)
)

select
    snapshot_id,
    split,
    weight,
    is_churned,
    recency_days,
    churn_probability,
    action,
    round(
        (cost + avg(incentive) over ())
        / nullif(save_rate * avg(forecast) over () + (1 - save_rate) * avg(incentive) over (), 0),
        10
    ) as break_even,
    churn_probability * save_rate * forecast
    - {{ contact_cost('churn_probability', 'churn_probability * save_rate') }} as expected_profit,
    outcome * save_rate * real_value
    - {{ contact_cost('outcome', 'outcome * save_rate') }} as profit
from valued
where forecast is not null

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
    order by
        actions.capacity is null desc,
        earned.profit desc nulls last,
        actions.cost / nullif(actions.save_rate, 0) asc nulls last,
        actions.action asc
    limit 1
),

valued as (
    select
        outcomes.snapshot_id,
        outcomes.split,
        coalesce(outcomes.backtest_weight, outcomes.training_weight) as weight,
        outcomes.is_churned,
        cast(outcomes.is_churned as integer) as outcome,
        outcomes.recency_days,
        scores.churn_probability,
        {{ customer_value('scores') }} as customer_value
    from {{ ref('churn', 'backtest_scores') }} as scores
    inner join {{ ref('churn', 'training_set') }} as outcomes
        on scores.snapshot_id = outcomes.snapshot_id
    cross join settings
    where outcomes.is_active
)

select
    valued.snapshot_id,
    valued.split,
    valued.weight,
    valued.is_churned,
    valued.recency_days,
    valued.churn_probability,
    main_action.action,
    round(
        main_action.cost
        / nullif(main_action.save_rate * avg(valued.customer_value) over (), 0), 10
    ) as break_even,
    {{ contact_profit('valued.churn_probability', 'valued.customer_value', 'main_action') }}
        as expected_profit,
    {{ contact_profit('valued.outcome', 'valued.customer_value', 'main_action') }}
        as profit
from valued
cross join main_action
where valued.customer_value is not null

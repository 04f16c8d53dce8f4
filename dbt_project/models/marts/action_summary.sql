with totals as (
    select
        recommended_action,
        count(*) as customers,
        sum(churn_probability) as churners,
        sum(expected_profit) as profit
    from {{ ref('churn', 'customer_risk') }}
    group by recommended_action
),

planned as (
    select
        actions.action,
        actions.cost,
        actions.save_rate,
        actions.is_measured,
        actions.capacity,
        coalesce(totals.customers, 0) as customers,
        totals.customers * actions.cost as total_cost,
        totals.churners * actions.save_rate as expected_saves,
        totals.profit as expected_profit
    from {{ ref('churn', 'actions') }} as actions
    left join totals on actions.action = totals.recommended_action
)

select
    *,
    expected_profit + total_cost as expected_value_saved,
    expected_profit / nullif(total_cost, 0) as return_on_cost
from planned

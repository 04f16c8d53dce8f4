with settings as (
    select * from {{ ref('churn', 'settings') }}
),

risk as (
    select
        count(*) as customers,
        count(churn_probability) as active_customers,
        sum(churn_probability) as expected_churners,
        -- An error in the shop's level moves everyone together, while their own luck averages out.
        1.644854 * sqrt(
            power(sum(churn_probability * level_error), 2)
            + sum(churn_probability * (1 - churn_probability))
        ) as margin,
        {{ total_at_risk('revenue_at_risk') }},
        {{ total_at_risk('value_at_risk') }}
    from {{ ref('churn', 'customer_stakes') }}
),

recurring as (
    select
        sum(mrr) as mrr,
        sum(mrr_at_risk) as mrr_at_risk
    from {{ ref('churn', 'customer_risk_plan') }}
),

plan as (
    select
        cast(sum(customers) as bigint) as contacts,
        sum(total_cost) as contact_cost,
        sum(expected_profit) as expected_profit,
        sum(expected_profit_low) as expected_profit_low,
        sum(expected_profit_high) as expected_profit_high,
        sum(expected_saves) as expected_saves,
        sum(total_cost) / sum(total_cost / nullif(break_even_save_rate, 0)) as break_even_save_rate,
        min(case when save_rate > 0 and audience = 'active' then cost / save_rate end)
            as break_even_stake,
        case
            when bool_and(is_measured or customers = 0) and bool_or(is_measured) then 'measured'
            when bool_or(is_measured) then 'partly measured'
            else 'assumed'
        end as save_rates
    from {{ ref('churn', 'action_summary') }}
),

-- The window is too short if most repeat revenue comes after a silence that it calls churn.
advice as (
    select
        max(if(options.silent_days = settings.window_days, options.late_revenue_share, null))
            as late_revenue_share,
        min(if(options.late_revenue_share < 0.2, options.silent_days, 730)) as long_enough
    from {{ ref('churn', 'window_options') }} as options
    cross join settings
)

select
    settings.as_of,
    settings.first_day,
    settings.window_days,
    settings.is_generated,
    settings.is_labelled,
    settings.is_subscriptions,
    settings.is_replayed,
    card.trained_on,
    card.backtest_date,
    risk.* {{ but('margin') }},  -- noqa: RF02
    settings.currency,
    case when risk.margin > 0 then greatest(0, risk.expected_churners - risk.margin) end
        as churners_low,
    case
        when risk.margin > 0
            then least(risk.active_customers, risk.expected_churners + risk.margin)
    end as churners_high,
    recurring.mrr,
    recurring.mrr_at_risk,
    plan.contacts,
    plan.contact_cost,
    plan.expected_profit,
    plan.expected_profit_low,
    plan.expected_profit_high,
    plan.expected_saves,
    plan.break_even_save_rate,
    plan.save_rates,
    round(plan.break_even_stake / settings.customer_value, 10) as break_even_probability,
    settings.margin_rate,
    settings.customer_value,
    settings.budget,
    advice.late_revenue_share,
    case
        when advice.late_revenue_share > 0.5 and advice.long_enough > settings.window_days
            then advice.long_enough
    end as suggested_window_days,
    survival.customers as cox_customers,
    survival.events as cox_events,
    survival.concordance as cox_concordance,
    survival.skipped_reason as cox_skipped_reason,
    settings.all_settings,
    {{ with_range(
        'expected_revenue_window', 'totals.revenue', 'totals.luck_variance + totals.level_variance'
    ) }}
from settings
cross join risk
cross join recurring
cross join plan
cross join advice
cross join {{ ref('churn', 'revenue_totals') }} as totals
cross join {{ ref('churn', 'model_card') }} as card
cross join {{ ref('churn', 'survival_model') }} as survival

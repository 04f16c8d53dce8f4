with contacts as (
    select
        *,
        row_number() over (order by recency_days desc, snapshot_id asc) as silence_rank,
        count(case when expected_profit > 0 then 1 end) over () as worth_contacting,
        (
            select max(curve.threshold) from {{ ref('churn', 'profit_curve') }} as curve
            where curve.is_best
        ) as best_threshold
    from {{ ref('churn', 'backtest_contacts') }}
    where split = 'test'
),

choices as (
    {%- for strategy, threshold, is_contacted in [
        ('expected_profit', 'null', 'expected_profit > 0'),
        ('break_even', 'break_even', 'churn_probability > break_even'),
        ('best_threshold', 'best_threshold', 'churn_probability > best_threshold'),
        ('above_half', '0.5', 'churn_probability > 0.5'),
        ('longest_silent', 'null', 'case when recency_days >= 0 then silence_rank <= worth_contacting end'),
        ('everybody', 'null', 'true'),
        ('nobody', 'null', 'false')
    ] %}
    select
        *,
        {{ loop.index }} as position,
        '{{ strategy }}' as strategy,
        cast({{ threshold }} as double) as threshold,
        {{ is_contacted }} as is_contacted
    from contacts
    {{ 'union all' if not loop.last }}
    {%- endfor %}
)

select
    position,
    strategy,
    action,
    threshold,
    sum(if(is_contacted, weight * profit, 0)) as profit,
    sum(if(is_contacted and is_churned, weight, 0)) as churners_contacted,
    sum(if(is_contacted and not is_churned, weight, 0)) as stayers_contacted,
    sum(if(not is_contacted and is_churned, weight, 0)) as churners_missed,
    sum(if(not is_contacted and not is_churned, weight, 0)) as stayers_left_alone
from choices
where is_contacted is not null
group by position, strategy, action, threshold
{{ or_as_stored() }}

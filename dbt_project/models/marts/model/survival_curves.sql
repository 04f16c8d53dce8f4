with exits as (
    select
        tiers.risk_tier,
        outcomes.duration,
        count(*) as leaving,
        count(case when outcomes.has_lapsed then 1 end) as lapsing
    from {{ ref('churn', 'backtest_scores') }} as scores
    inner join {{ ref('churn', 'training_set') }} as outcomes
        on scores.snapshot_id = outcomes.snapshot_id
    inner join {{ ref('churn', 'tiers') }} as tiers on {{ is_in_tier('scores.churn_probability') }}
    where outcomes.split = 'test' and outcomes.duration >= 0
    group by tiers.risk_tier, outcomes.duration
),

followed as (
    select
        *,
        sum(leaving) over (partition by risk_tier order by duration desc) as at_risk
    from exits
)

select
    risk_tier,
    duration,
    cast(at_risk as bigint) as at_risk,
    lapsing,
    -- Kaplan-Meier's running product, as a sum of logs.
    round(exp(sum(ln(greatest(1 - lapsing / at_risk, 1e-300))) over (
        partition by risk_tier order by duration
    )), 12) as survival
from followed
{{ or_as_stored() }}

with predicted as (
    select
        model_name,
        {{ each_item(snapshot_id='snapshot_ids', probability='probabilities') }}
    from {{ ref('churn', 'backtest_models') }}
    union all
    -- For the lapsed, to churn is to stay away, so the same metrics judge them.
    select
        'lapsed' as model_name,
        snapshot_id,
        1 - return_probability as probability
    from {{ ref('churn', 'backtest_scores') }}
    where return_probability is not null
)

select
    predicted.model_name,
    predicted.snapshot_id,
    outcomes.split,
    outcomes.is_active,
    predicted.probability,
    outcomes.is_churned
from predicted
inner join {{ ref('churn', 'training_set') }} as outcomes
    on predicted.snapshot_id = outcomes.snapshot_id

select
    model_name,
    probability as threshold,
    (churners_flagged + stayers_flagged) / (all_churners + all_stayers) as share_flagged,
    churners_flagged / all_churners as recall,
    stayers_flagged / all_stayers as false_positive_rate,
    churners_flagged / (churners_flagged + stayers_flagged) as precision
from {{ ref('churn', 'score_steps') }}
where
    model_name != 'lapsed'
    -- A point wherever another hundredth of the customers has been flagged.
    and floor(100 * (churners_flagged + stayers_flagged) / (all_churners + all_stayers))
    > floor(
        100
        * (churners_flagged + stayers_flagged - churners - stayers)
        / (all_churners + all_stayers)
    )
{{ or_as_stored() }}

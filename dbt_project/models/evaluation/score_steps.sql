with steps as (
    select
        model_name,
        probability,
        count(case when is_churned then 1 end) as churners,
        count(case when not is_churned then 1 end) as stayers
    from {{ ref('churn', 'predictions') }}
    where split = 'test'
    group by model_name, probability
)

select
    *,
    sum(churners) over downward as churners_flagged,
    sum(stayers) over downward as stayers_flagged,
    nullif(sum(churners) over (partition by model_name), 0) as all_churners,
    nullif(sum(stayers) over (partition by model_name), 0) as all_stayers
from steps
window downward as (partition by model_name order by probability desc)

with ranked as (
    select
        model_name,
        probability,
        cast(is_churned as integer) as outcome,
        ntile(10)
            over (partition by model_name order by probability desc, snapshot_id asc)
            as decile
    from {{ ref('churn', 'predictions') }}
    where split = 'test' and is_active
)

select
    model_name,
    cast(decile as integer) as decile,
    count(*) as customers,
    avg(probability) as predicted_churn_rate,
    avg(outcome) as actual_churn_rate,
    avg(outcome) * sum(count(*)) over whole / nullif(sum(sum(outcome)) over whole, 0) as lift,
    sum(sum(outcome)) over (partition by model_name order by decile)
    / nullif(sum(sum(outcome)) over whole, 0) as churners_captured
from ranked
group by model_name, decile
window whole as (partition by model_name)
{{ or_as_stored() }}

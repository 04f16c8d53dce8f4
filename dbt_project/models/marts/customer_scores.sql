{{ config(materialized='view', contract={'enforced': not is_in_host()}) }}

select
    {{ as_given('snapshots.customer_id') }} as customer_id,
    snapshots.cutoff_date as as_of,
    scores.churn_probability,
    labels.is_churned,
    snapshots.split
from {{ ref('churn', 'snapshots') }} as snapshots
left join {{ ref('churn', 'scores') }} as scores on snapshots.snapshot_id = scores.snapshot_id
left join {{ ref('churn', 'labels') }} as labels on snapshots.snapshot_id = labels.snapshot_id
where snapshots.is_active and (snapshots.is_current or snapshots.fold is not null)

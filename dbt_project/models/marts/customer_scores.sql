{{ config(materialized='view') }}

select
    snapshots.customer_id,
    snapshots.cutoff_date as as_of,
    scores.churn_probability,
    labels.is_churned,
    snapshots.split
from {{ ref('snapshots') }} as snapshots
left join {{ ref('scores') }} as scores on snapshots.snapshot_id = scores.snapshot_id
left join {{ ref('labels') }} as labels on snapshots.snapshot_id = labels.snapshot_id
where snapshots.is_active and (snapshots.is_current or snapshots.fold is not null)

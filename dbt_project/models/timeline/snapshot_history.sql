{{ config(materialized='view') }}

select
    snapshot_id,
    cutoff_date,
    is_active
from {{ ref('churn', 'snapshots') }}

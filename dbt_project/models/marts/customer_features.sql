{{ config(materialized='view', contract={'enforced': false}) }}

select
    {{ as_given('features.customer_id') }} as customer_id,
    {%- for column in feature_columns() if column.kind != 'list' %}
    features.{{ adapter.quote(column.name) }},
    {%- endfor %}
    features.fold
from {{ ref('churn', 'features') }} as features
-- Filtered directly, DuckDB expects few rows, and holds every join's wide result in memory.
where features.snapshot_id in (
    select snapshots.snapshot_id from {{ ref('churn', 'snapshots') }} as snapshots
    where snapshots.is_current and snapshots.is_active
)

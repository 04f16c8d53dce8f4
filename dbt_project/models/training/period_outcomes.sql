select
    snapshots.snapshot_id,
    cast(ceil(
        {{ days_between('snapshots.cutoff_date', 'purchases.purchase_date') }}
        / settings.period_days
    ) as integer) as period,
    count(*) as purchases,
    sum(purchases.spend) as spend
from {{ ref('churn', 'purchase_days') }} as purchases
inner join {{ ref('churn', 'snapshots') }} as snapshots
    on purchases.customer_key = snapshots.customer_key
cross join {{ ref('churn', 'settings') }} as settings
where
    snapshots.training_weight is not null
    and snapshots.is_active
    and {{ days_between('snapshots.cutoff_date', 'purchases.purchase_date') }}
    -- Whole periods only: the value model takes each as complete.
    between 1 and settings.period_days
    * ceil(greatest(365, settings.window_days) / settings.period_days)
group by snapshots.snapshot_id, period

select
    snapshots.snapshot_id,
    cast(ceil(
        {{ days_between('snapshots.cutoff_date', 'purchases.purchase_date') }}
        / settings.period_days
    ) as integer) as period,
    count(*) as purchases,
    sum(purchases.spend) as spend
from {{ ref('purchase_days') }} as purchases
inner join {{ ref('snapshots') }} as snapshots on purchases.customer_key = snapshots.customer_key
cross join {{ source('landed', 'settings') }} as settings
where
    snapshots.training_weight is not null
    and snapshots.is_active
    and {{ days_between('snapshots.cutoff_date', 'purchases.purchase_date') }}
    between 1 and greatest(365, settings.window_days)
group by snapshots.snapshot_id, period

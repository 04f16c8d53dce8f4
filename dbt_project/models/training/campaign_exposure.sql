select
    snapshots.snapshot_id,
    array_agg(
        {{ days_between('snapshots.cutoff_date', 'members.started_on') }}
        order by members.started_on
    )
        as campaign_days,
    array_agg(members.untreated_weight order by members.started_on) as campaign_weights,
    {{ product_of('members.untreated_weight') }} as untreated_weight
from {{ ref('snapshots') }} as snapshots
inner join {{ ref('campaign_outcomes') }} as members
    on snapshots.customer_key = members.customer_key
cross join {{ source('landed', 'settings') }} as settings
where
    (snapshots.training_weight is not null or snapshots.backtest_weight is not null)
    and {{ is_touched('snapshots.cutoff_date', 'settings.window_days') }}
group by snapshots.snapshot_id

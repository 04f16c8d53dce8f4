with baselines as (
    select * from {{ ref('churn', 'feature_baselines') }}
),

today as (
    select
        cells.feature,
        cells.level,
        baselines.up_to,
        sum(count(*)) over (partition by cells.feature) as sample_size,
        count(*) / sum(count(*)) over (partition by cells.feature) as share
    from {{ ref('churn', 'feature_sample') }} as cells
    left join baselines
        on
            cells.feature = baselines.feature
            and cells.value > baselines.above
            and cells.value <= baselines.up_to
    group by cells.feature, cells.level, baselines.up_to
),

-- A share is at least a thousandth, so that an empty bin is not infinitely far away.
paired as (
    select
        coalesce(today.feature, baselines.feature) as feature,
        greatest(today.share, 0.001) as share_now,
        greatest(baselines.share, 0.001) as share_then,
        1 / today.sample_size + 1 / baselines.sample_size as noise
    from today
    full outer join baselines
        on
            today.feature = baselines.feature
            and today.level is not distinct from baselines.level
            and today.up_to is not distinct from baselines.up_to
),

indices as (
    select
        feature,
        sum((share_now - share_then) * ln(share_now / share_then)) as stability_index,
        2 * count(*) * max(noise) as by_chance
    from paired
    group by feature
)

select
    indices.feature,
    coalesce(catalog.label, 'Churn probability') as label,
    indices.stability_index,
    -- Near-copies are left to their topic, and totals grow in any shop.
    indices.stability_index > 0.25 + coalesce(indices.by_chance, 0)
    and catalog.counts_toward is null
    and not coalesce(catalog.grows_with_time, false) as has_drifted
from indices
left join {{ ref('churn', 'feature_catalog') }} as catalog on indices.feature = catalog.feature

with active as (
    select
        rfm.*,
        snapshots.cutoff_date
    from {{ ref('rfm_features') }} as rfm
    inner join {{ ref('snapshot_history') }} as snapshots on rfm.snapshot_id = snapshots.snapshot_id
    where snapshots.is_active
),

-- Fifths among the customers active at the same cutoff; ties share the lower score.
scores as (
    select
        snapshot_id,
        {%- for score, ordering in [
            ('recency_score', 'recency_days desc'),
            ('frequency_score', 'purchases_365d'),
            ('monetary_score', 'spend_365d')
        ] %}
        cast(least(5, 1 + floor(
            5 * percent_rank() over (partition by cutoff_date order by {{ ordering }})
        )) as integer) as {{ score }},
        {%- endfor %}
        purchases_total,
        spend_365d
    from active
)

select
    snapshot_id,
    recency_score,
    frequency_score,
    case when spend_365d is not null then monetary_score end as monetary_score,
    case
        when recency_score >= 4 and frequency_score >= 4 then 'Champion'
        when recency_score >= 3 and frequency_score >= 3 then 'Loyal'
        when recency_score >= 3 and purchases_total = 1 then 'New'
        when recency_score >= 3 then 'Occasional'
        when frequency_score >= 3 then 'Slipping'
        else 'Dormant'
    end as rfm_segment
from scores

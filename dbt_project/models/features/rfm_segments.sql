{% set scores = [
    ('recency', 'recency_days', 'desc'),
    ('frequency', 'purchases_365d', 'asc'),
    ('monetary', 'spend_365d', 'asc')
] %}

with active as (
    select
        rfm.*,
        snapshots.cutoff_date
    from {{ ref('churn', 'rfm_features') }} as rfm
    inner join {{ ref('churn', 'snapshot_history') }} as snapshots
        on rfm.snapshot_id = snapshots.snapshot_id
    where snapshots.is_active
),

-- Each value's fifth among the customers active at the same cutoff; ties share the lower score.
{%- for name, column, direction in scores %}
{{ name }} as (
    select
        cutoff_date,
        {{ column }},
        cast(least(5, 1 + floor(
            5 * (sum(count(*)) over upward - count(*)) / greatest(1, sum(count(*)) over whole - 1)
        )) as integer) as score
    from active
    group by cutoff_date, {{ column }}
    window
        whole as (partition by cutoff_date),
        upward as (partition by cutoff_date order by {{ column }} {{ direction }})
){{ ',' if not loop.last }}
{% endfor %}

select
    active.snapshot_id,
    recency.score as recency_score,
    frequency.score as frequency_score,
    monetary.score as monetary_score,
    case
        when recency.score >= 4 and frequency.score >= 4 then 'Champion'
        when recency.score >= 3 and frequency.score >= 3 then 'Loyal'
        when recency.score >= 3 and active.purchases_total = 1 then 'New'
        when recency.score >= 3 then 'Occasional'
        when frequency.score >= 3 then 'Slipping'
        else 'Dormant'
    end as rfm_segment
from active
{% for name, column, _ in scores %}
left join {{ name }} using (cutoff_date, {{ column }})
{% endfor %}

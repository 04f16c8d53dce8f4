select
    snapshot_id,
    min(days_ago) as recency_days,
    max(days_ago) as tenure_days,
    {%- for days in (30, 90, 180, 365) %}
    count(case when days_ago < {{ days }} then 1 end) as purchases_{{ days }}d,
    sum(case when days_ago < {{ days }} then spend else 0 * spend end) as spend_{{ days }}d,
    {%- endfor %}
    count(*) as purchases_total,
    sum(spend) as spend_total,
    cast(sum(spend) as double) / count(*) as average_order_value
from {{ ref('churn', 'purchase_history') }}
group by snapshot_id

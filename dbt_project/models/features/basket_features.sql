select
    snapshot_id,
    sum(lines) / count(case when lines > 0 then 1 end) as lines_per_purchase,
    sum(returned_lines) / sum(lines) as return_rate,
    cast(coalesce(sum(refunds), 0) as double) / sum(spend) as refunded_share,
    sum(online_lines) / sum(lines) as online_share,
    cast(sum(discount) as double) / (sum(spend) + sum(discount)) as discount_share
from {{ ref('basket_history') }}
group by snapshot_id

with bought as (
    select
        snapshot_id,
        count(*) as purchases,
        sum(lines) as lines,
        sum(online_lines) as online_lines,
        sum(spend) as spend,
        sum(discount) as discount
    from {{ ref('churn', 'purchase_history') }}
    group by snapshot_id
),

returned as (
    select
        snapshot_id,
        sum(returned_lines) as lines,
        sum(refunds) as refunds
    from {{ ref('churn', 'return_history') }}
    group by snapshot_id
)

select
    bought.snapshot_id,
    bought.lines / bought.purchases as lines_per_purchase,
    coalesce(returned.lines, 0) / bought.lines as return_rate,
    cast(coalesce(returned.refunds, 0) as double) / bought.spend as refunded_share,
    bought.online_lines / bought.lines as online_share,
    cast(bought.discount as double) / (bought.spend + bought.discount) as discount_share
from bought
left join returned on bought.snapshot_id = returned.snapshot_id

-- For customers' value, and not for their risk: a refund with no date is put on its order's day.
with settings as (
    select window_days from {{ ref('churn', 'settings') }}
),

purchases as (
    select
        history.snapshot_id,
        history.days_ago < settings.window_days as is_in_window,
        history.spend - coalesce(history.undated_refunds, 0) as spend
    from ({{ history_of(
        ref('churn', 'purchase_days'), 'purchase_date', ['spend', 'undated_refunds'], 'customer_key'
    ) }}) as history
    cross join settings
),

bought as (
    select
        snapshot_id,
        sum(spend) as spend,
        max(spend) as largest_spend,
        count(case when is_in_window then 1 end) as window_purchases,
        sum(case when is_in_window then spend end) as window_spend
    from purchases
    group by snapshot_id
),

returned as (
    select
        history.snapshot_id,
        sum(history.refunds) as refunds,
        sum(if(history.days_ago < settings.window_days, history.refunds, 0)) as in_window
    from {{ ref('churn', 'return_history') }} as history
    cross join settings
    group by history.snapshot_id
)

select
    bought.snapshot_id,
    cast(bought.spend - coalesce(returned.refunds, 0) as double) as net_spend_total,
    cast(bought.largest_spend - coalesce(returned.refunds, 0) as double) as largest_net_spend,
    cast(bought.window_purchases as integer) as window_purchases,
    cast(bought.window_spend - coalesce(returned.in_window, 0) as double) as window_net_spend
from bought
left join returned on bought.snapshot_id = returned.snapshot_id

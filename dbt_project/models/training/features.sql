{{ config(materialized='view') }}

{% do require_only_histories() %}

select
    features.*,
    net.net_spend_total as value_net_spend,
    net.window_purchases as value_window_purchases,
    net.window_net_spend as value_window_revenue,
    subscribers.monthly_price as value_monthly_price,
    net.largest_net_spend as value_largest_spend
from ({{ features_of(ref('churn', 'snapshots')) }}) as features
left join {{ ref('churn', 'order_values') }} as net on features.snapshot_id = net.snapshot_id
left join {{ ref('churn', 'subscriber_values') }} as subscribers
    on features.snapshot_id = subscribers.snapshot_id

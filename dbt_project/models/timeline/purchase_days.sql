{{ config(materialized='view') }}

select
    customer_key,
    order_date as purchase_date,
    spend,
    {{ days_between('previous_date', 'order_date') }} as days_since_previous,
    next_date as next_purchase_date
from {{ ref('order_days') }}
where lines > 0

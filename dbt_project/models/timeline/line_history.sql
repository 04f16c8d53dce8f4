{{ config(materialized='view') }}

{{ history_of(ref('churn', 'stg_transactions'), 'order_date', [
    'is_purchase', 'is_return', 'amount', 'order_id', 'quantity', 'product_id', 'category',
    'channel', 'discount'
]) }}

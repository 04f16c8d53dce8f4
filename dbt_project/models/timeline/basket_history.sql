{{ config(materialized='view') }}

{{ history_of(
    ref('order_days'), 'order_date',
    ['lines', 'spend', 'discount', 'online_lines', 'returned_lines', 'refunds']
) }}

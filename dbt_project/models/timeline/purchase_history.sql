{{ config(materialized='view') }}

{{ history_of(
    ref('churn', 'purchase_days'), 'purchase_date',
    ['spend', 'days_since_previous', 'lines', 'online_lines', 'discount'], 'customer_key'
) }}

{{ config(materialized='view') }}

{{ history_of(
    ref('purchase_days'), 'purchase_date',
    ['spend', 'days_since_previous', 'lines', 'online_lines', 'discount']
) }}

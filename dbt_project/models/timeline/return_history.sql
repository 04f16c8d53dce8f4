{{ config(materialized='view') }}

{{ history_of(
    ref('churn', 'return_days'), 'return_date', ['returned_lines', 'refunds'], 'customer_key'
) }}

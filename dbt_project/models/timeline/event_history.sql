{{ config(materialized='view') }}

{{ history_of(
    ref('churn', 'stg_events'), 'event_date', ['event_type', 'value'], 'customer_key'
) }}

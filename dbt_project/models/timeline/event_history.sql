{{ config(materialized='view') }}

{{ history_of(ref('stg_events'), 'event_date', ['event_type', 'value']) }}

{{ config(materialized='view') }}

{{ history_of(ref('return_days'), 'return_date', ['returned_lines', 'refunds']) }}

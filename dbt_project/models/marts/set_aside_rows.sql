{{ config(materialized='view') }}

select * from {{ source('landed', 'set_aside_rows') }}

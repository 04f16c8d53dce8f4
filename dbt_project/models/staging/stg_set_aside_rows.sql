{{ config(materialized='view') }}

select * from {{ landed('set_aside_rows') }}

{{ config(materialized='view') }}

select * from {{ landed('outcomes') }}

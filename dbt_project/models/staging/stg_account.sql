{{ config(materialized='view') }}

select * from {{ landed('account') }}

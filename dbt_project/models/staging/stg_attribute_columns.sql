{{ config(materialized='view') }}

select * from {{ landed('attributes') }}

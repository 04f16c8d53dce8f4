{{ config(materialized='view', enabled=var('customers_table', none) is not none) }}

select * from {{ var('customers_table', none) }}

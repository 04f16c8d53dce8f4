{{ config(materialized='view', enabled=var('transactions_table', none) is not none) }}

select * from {{ var('transactions_table', none) }}

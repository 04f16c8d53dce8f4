{% set table = var('customers_table', none) %}
{{ config(materialized='view', enabled=table is not none) }}

select * from {{ table }}

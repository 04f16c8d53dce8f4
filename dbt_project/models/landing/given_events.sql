{{ config(materialized='view', enabled=var('events_table', none) is not none) }}

select * from {{ var('events_table', none) }}

{{ config(materialized='view') }}

select * from {{ ref('churn', 'stg_set_aside_rows') }}

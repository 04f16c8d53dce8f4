{{ config(materialized='view') }}

select * {{ but('cost', 'capacity') }} from {{ ref('churn', 'actions') }}

{{ config(materialized='view') }}

select * {{ but('vars', 'missing_from', 'missing_until') }}
from {{ ref('churn', 'landing') }}

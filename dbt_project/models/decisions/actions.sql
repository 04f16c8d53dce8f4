{{ config(materialized='view') }}

select
    assumed.action,
    assumed.cost,
    rates.save_rate,
    rates.is_measured,
    assumed.capacity
from {{ ref('assumed_actions') }} as assumed
inner join {{ ref('save_rates') }} as rates on assumed.action = rates.action

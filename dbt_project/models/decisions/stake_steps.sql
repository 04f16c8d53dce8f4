{{ config(materialized='view') }}

with ranked as (
    select * from {{ ref('churn', 'customer_stakes') }}
    where stake_rank is not null and stake is not null
),

-- A step is one customer, up to 200,000 of them. Beyond that, neighbours in rank share one.
sizes as (
    select ceil(count(*) / 200000) as step_size from ranked
)

select
    min(ranked.stake) as stake,
    count(*) as customers
from ranked
cross join sizes
group by ceil(ranked.stake_rank / sizes.step_size)

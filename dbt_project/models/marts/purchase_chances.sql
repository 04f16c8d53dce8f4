{{ config(materialized='view') }}

select
    customers.customer_id,
    unnest(settings.horizons) as within_days,
    unnest(scores.purchase_probabilities) as purchase_probability
from {{ ref('scores') }} as scores
inner join {{ ref('customer_stakes') }} as customers on scores.snapshot_id = customers.snapshot_id
cross join {{ source('landed', 'settings') }} as settings
where scores.purchase_probabilities is not null

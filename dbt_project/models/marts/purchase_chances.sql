{{ config(materialized='view') }}

select
    customers.customer_id,
    {{ each_item(
        within_days='settings.horizons', purchase_probability='scores.purchase_probabilities'
    ) }}
from {{ ref('scores') }} as scores
inner join {{ ref('customer_stakes') }} as customers on scores.snapshot_id = customers.snapshot_id
cross join {{ source('landed', 'settings') }} as settings
where scores.purchase_probabilities is not null

{{ config(materialized='view', contract={'enforced': not is_in_host()}) }}

select
    {{ as_given('customers.customer_id') }} as customer_id,
    {{ each_item(
        within_days='settings.horizons', purchase_probability='scores.purchase_probabilities'
    ) }}
from {{ ref('churn', 'scores') }} as scores
inner join {{ ref('churn', 'customer_stakes') }} as customers
    on scores.snapshot_id = customers.snapshot_id
cross join {{ ref('churn', 'settings') }} as settings
where scores.purchase_probabilities is not null

{{ config(materialized='view', contract={'enforced': false}) }}

select
    {{ as_given('customers.customer_id') }} as customer_id,
    profiles.* {{ but('customer_key', 'valid_until') }}  -- noqa: RF02
from {{ ref('churn', 'stg_attributes') }} as profiles
inner join {{ ref('churn', 'stg_customers') }} as customers
    on profiles.customer_key = customers.customer_key
cross join {{ ref('churn', 'settings') }} as settings
where {{ is_valid_on('settings.as_of') }}

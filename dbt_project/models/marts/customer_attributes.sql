{{ config(materialized='view', contract={'enforced': false}) }}

select
    customers.customer_id,
    profiles.* {{ but('customer_key', 'valid_until') }}  -- noqa: RF02
from {{ ref('stg_attributes') }} as profiles
inner join {{ ref('stg_customers') }} as customers on profiles.customer_key = customers.customer_key
cross join {{ source('landed', 'settings') }} as settings
where {{ is_valid_on('settings.as_of') }}

{{ config(materialized='view', contract={'enforced': false}) }}

select
    {{ as_given('profiles.customer_id') }} as customer_id,
    profiles.* {{ but('customer_id', 'customer_key', 'valid_until') }}  -- noqa: RF02
from {{ ref('churn', 'stg_attributes') }} as profiles
cross join {{ ref('churn', 'settings') }} as settings
where {{ is_valid_on('settings.as_of') }}

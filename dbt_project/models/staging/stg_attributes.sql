select
    customers.customer_key,
    lead(profiles.valid_from) over (
        partition by customers.customer_key order by profiles.valid_from nulls first
    ) as valid_until,
    profiles.*
from {{ landed('customers') }} as profiles
inner join {{ ref('churn', 'stg_customers') }} as customers
    on profiles.customer_id = customers.customer_id

{{ config(materialized='view') }}

select
    customer_id,
    min_by(email, priority) filter (where email is not null) as email,
    min_by(name, priority) filter (where name is not null) as name,
    bool_or(do_not_contact) as do_not_contact
from {{ source('landed', 'contacts') }}
group by customer_id

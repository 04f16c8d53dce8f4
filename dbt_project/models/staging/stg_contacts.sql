{{ config(materialized='view') }}

with opted_out as (
    select distinct customer_id from {{ landed('opted_out') }}
)

select
    coalesce(contacts.customer_id, opted_out.customer_id) as customer_id,
    contacts.email,
    contacts.name,
    opted_out.customer_id is not null as do_not_contact
from {{ landed('contacts') }} as contacts
full outer join opted_out on contacts.customer_id = opted_out.customer_id

insert into landed.contacts
select
    customer_id,
    arg_max(email, (coalesce({{ newest }}, date '0001-01-01'), email)) as email,
    arg_max(name, (coalesce({{ newest }}, date '0001-01-01'), name)) as name,
    coalesce(bool_or(do_not_contact), false) as do_not_contact,
    {{ priority }} as priority
from {{ rows }}
where customer_id is not null
group by customer_id

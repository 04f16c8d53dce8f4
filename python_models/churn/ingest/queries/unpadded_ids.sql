with ids as (
    select distinct input, file_number, customer_id
    from ({{ ids }})
    where regexp_matches(customer_id, '^\d+$')
),

files as (
    select *, bool_or(customer_id like '0_%') over (partition by input, file_number) as keeps_zeros
    from ids
)

select min(if(keeps_zeros, null, customer_id)) as old_id, min(if(keeps_zeros, customer_id, null)) as new_id
from files
group by ltrim(customer_id, '0')
having count(distinct if(keeps_zeros, customer_id, null)) = 1

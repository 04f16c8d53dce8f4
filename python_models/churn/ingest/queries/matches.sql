-- By file, the rows of people who have no order.
with known as (
    select customer_id from {{ orders }}
    union
    select alias from {{ aliases }} semi join {{ orders }} using (customer_id)
)

select file_number, count(*) as rows, count(*) - count(known.customer_id) as strangers
from {{ table }} as given
left join known on given.customer_id = known.customer_id
where problem is null
group by file_number
order by file_number

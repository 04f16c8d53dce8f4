-- Two buyers who were one person stay so, unless today's data says who the older name is.
with linked as (
    select name from links
    union
    select other from links
)

select name, other, is_shared from links
union all
select earlier.customer_id, earlier.alias, false
from {{ remembered }} as earlier
semi join buyers as older on earlier.alias = older.name
semi join buyers as newer on earlier.customer_id = newer.name
anti join linked on earlier.alias = linked.name
where not earlier.is_shared

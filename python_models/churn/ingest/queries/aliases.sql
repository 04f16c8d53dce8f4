with joined as (
    select name, substring(best, 13) as customer_id from joined_names
)

select joined.name as alias, customer_id, false as is_shared, buyers.name is not null as was_id
from joined
left join buyers on joined.name = buyers.name
where joined.name != customer_id
union all
select distinct links.other, coalesce(joined.customer_id, links.name), true, false
from links
left join joined on links.name = joined.name
where links.is_shared

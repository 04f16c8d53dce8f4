-- The ids that may be words or rounded numbers, commonest first.
select id
from (select {{ text }} as id from raw)
where right(id, 1) > '9' or contains(id, '+') or (length(id) > 15 and id < ':')
group by id
order by count(*) desc, id
limit 5000

select id
from (select {{ text }} as id, row_count from distinct_ids as raw)
where right(id, 1) > '9' or contains(id, '+') or (length(id) > 15 and id < ':')
order by row_count desc, id
limit 5000

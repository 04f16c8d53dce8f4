-- With each of their names, since a list that was frozen earlier may know them by another.
select customer_id, name as alias
from people_names
semi join opt_outs using (customer_id)
where not is_shared

select avg((first_day > first_purchase_date)::integer) > 0.5
from (select customer_id, min(order_date) as first_day from {{ transactions }} group by customer_id)
inner join {{ scores }} using (customer_id)

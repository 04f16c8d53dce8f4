select customer_id as name, min(order_date) as first_day, max(order_date) as last_day
from {{ orders }}
where problem is null and is_purchase {% if as_of %}and order_date <= date '{{ as_of }}'{% endif %}
group by customer_id
union all
select distinct customer_id, null, null from {{ outcomes }}

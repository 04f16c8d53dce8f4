-- Without an order id, an order is told by its amount, and without that too, each row is one.
with orders as (
    select
        customer_id,
        order_date,
        case
            when count(order_id) > 0 then count(distinct order_id)
            when count(amount) > 0 then count(distinct amount)
            else count(*)
        end as orders
    from {{ orders }}
    where is_purchase and order_date in (date '{{ days | join("', date '") }}')
    group by customer_id, order_date
)

select customer_id, sum(orders) as orders, sum(sum(orders)) over () as all_orders
from orders
group by customer_id
order by 2 desc, 1
limit 10

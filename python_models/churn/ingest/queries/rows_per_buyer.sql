select
    count_if(order_date = date '{{ day }}') as buyers,
    avg(if(order_date = date '{{ day }}', row_count, null)) as that_day,
    avg(if(order_date = date '{{ day }}', null, row_count)) as usually
from (
    select order_date, count(*) as row_count
    from {{ orders }}
    where is_purchase
    group by customer_id, order_date
)

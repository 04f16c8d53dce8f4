with days as (
    select distinct customer_id, date_diff('day', date '{{ calendar.first_day }}', order_date) as day
    from {{ orders }}
    where
        is_purchase
        and order_date <= date '{{ calendar.as_of }}'
        and hash(customer_id) % {{ one_in }} = 0
),

steps as (
    select day, lag(day) over (partition by customer_id order by day) as previous from days
)

select day, if(previous is null, null, greatest(previous, day - 60)) as previous, count(*) as buyers
from steps
group by 1, 2

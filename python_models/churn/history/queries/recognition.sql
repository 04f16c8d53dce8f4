with known as (
    select customer_id, last_purchase_date from {{ scores }} order by hash(customer_id) limit 2000
),

seen as (
    select customer_id, order_date from landed.transactions semi join known using (customer_id)
    union
    select customer_id, null from landed.outcomes
),

span as (
    select min(order_date) as first_day, max(order_date) as last_day from landed.daily_purchases
)

select
    count(*) as sampled,
    count(*) filter (customer_id in (select customer_id from seen)) as same_id,
    count(*) filter (last_purchase_date between first_day and last_day) as dated,
    (
        select count(*) from known
        semi join seen on known.customer_id = seen.customer_id and last_purchase_date = order_date
    ) as same_purchase
from known, span

select
    count(distinct customer_id) as customers,
    count(*) as purchase_days,
    min(order_date) as first_day,
    max(order_date) as last_day,
    (select sum(amount)::double from landed.transactions) as net_amount
from (select distinct customer_id, order_date from landed.transactions where is_purchase)

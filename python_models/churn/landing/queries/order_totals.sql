select
    count(distinct customer_id) filter (is_purchase) as customers,
    count(distinct (customer_id, order_date)) filter (is_purchase) as purchase_days,
    min(order_date) filter (is_purchase) as first_day,
    max(order_date) filter (is_purchase) as last_day,
    sum(amount)::double as net_amount
from landed.transactions

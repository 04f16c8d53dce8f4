select
    order_date,
    count(*) as purchases,
    count(amount) as with_amount,
    count(category) as with_category,
    count(channel) as with_channel,
    count(discount) as with_discount
from {{ transactions }}
where is_purchase
group by order_date

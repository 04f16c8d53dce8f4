insert into landed.transactions
select
    customer_id, order_date, is_purchase, amount, order_id, quantity, product_id, category,
    channel, discount
from order_lines
where problem is null

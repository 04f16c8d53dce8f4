-- A filter here would make DuckDB work out every cell twice, so bad rows go in and come out again.
insert into landed.transactions
select
    if(problem is null, customer_id, null), order_date, is_purchase, amount, order_id, quantity,
    product_id, category, channel, discount
from order_lines;

delete from landed.transactions where customer_id is null;

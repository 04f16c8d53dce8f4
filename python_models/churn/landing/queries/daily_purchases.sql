create table landed.daily_purchases as
select order_date, count(*) as purchases, count(amount) as amounts
from landed.transactions
where is_purchase
group by order_date

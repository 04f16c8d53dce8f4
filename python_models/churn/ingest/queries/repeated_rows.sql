-- In the weeks where most rows stand more than once, how many copies there are.
with distinct_rows as (
    select min(order_date) as order_date, count(*) - 1 as copies
    from {{ lines }}
    where problem is null and amount != 0 and hash(customer_id) % {{ one_in }} = 0
    group by file_number, customer_id, order_date, {{ alike }}
),

weeks as (
    select min(order_date) as first_day, sum(copies) as copies, count_if(copies > 0) as repeated
    from distinct_rows
    group by date_trunc('week', order_date)
    having count_if(copies > 0) >= 0.5 * count(*)
)

select
    min(first_day) as first_day,
    coalesce(sum(repeated), 0) as repeated,
    (select count(*) from distinct_rows) as distinct_rows
from weeks

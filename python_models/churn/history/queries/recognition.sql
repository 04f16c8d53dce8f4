with sampled as (
    select * from {{ scores }} order by hash(customer_id) limit 2000
),

{% if is_labelled -%}
known as (
    select customer_id from sampled
),

found as (
    select * from known semi join {{ outcomes }} using (customer_id)
)
{%- else -%}
-- Many shops number their customers alike, so their purchase days must agree too.
days as (
    select customer_id, first_purchase_date as order_date from sampled
    union all
    select customer_id, last_purchase_date from sampled
),

known as (
    select days.*
    from days
    cross join (select min(order_date) as first_day, max(order_date) as last_day from {{ daily_purchases }})
    where order_date between first_day and last_day
),

found as (
    select distinct customer_id, order_date
    from {{ transactions }} semi join known using (customer_id, order_date)
)
{%- endif %}

select (select count(*) from found) / nullif(count(*), 0)
from (select distinct * from known)

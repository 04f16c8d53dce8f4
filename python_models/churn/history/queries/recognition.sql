with known as (
    select customer_id, unnest([first_purchase_date, last_purchase_date]) as order_date
    from (from {{ scores }} order by hash(customer_id) limit 2000)
),

span as (
    select min(order_date) as first_day, max(order_date) as last_day from landed.daily_purchases
)

{% if is_labelled -%}
select avg((customer_id in (select customer_id from landed.outcomes))::integer) from known
{%- else -%}
-- Many shops number their customers alike, so their purchase days must agree too.
select (select count(*) from known semi join landed.transactions using (customer_id, order_date)) / count(*)
from known, span
where order_date between first_day and last_day
having count(*) > 0
{%- endif %}

with sampled as (
    select * from {{ scores }} order by hash(customer_id) limit 4000
),

{% if is_labelled -%}
found as (
    select customer_id from sampled semi join {{ outcomes }} using (customer_id)
)

select
    (select count(distinct customer_id) from {{ outcomes }}) as present,
    (select count(*) from found) / nullif(count(*), 0) as matching,
    null as kept,
    false as are_cut
from sampled
{%- else -%}
-- Many shops number their customers alike, so their purchase days must agree too.
days as (
    select customer_id, first_purchase_date as order_date, true as is_first from sampled
    union all
    select customer_id, last_purchase_date, false from sampled
    where last_purchase_date > first_purchase_date
),

bought as (
    select distinct customer_id, order_date
    from {{ transactions }} semi join sampled using (customer_id)
),

judged as (
    select
        days.*,
        bought.customer_id is not null as is_found,
        days.customer_id in (select customer_id from bought) as is_still_here,
        days.order_date between span.first_day and span.last_day as is_in_span
    from days
    left join bought on days.customer_id = bought.customer_id and days.order_date = bought.order_date
    cross join (
        select min(order_date) as first_day, max(order_date) as last_day from {{ daily_purchases }}
    ) as span
    {%- if as_of %}
    where days.order_date <= date '{{ as_of }}'
    {%- endif %}
)

select
    count(distinct if(is_still_here, customer_id, null)) / nullif(count(distinct customer_id), 0) as present,
    count_if(is_found) / nullif(count_if(is_in_span), 0) as matching,
    count_if(is_found) / nullif(count(*), 0) as kept,
    count_if(is_first and is_still_here and not is_found) > count_if(is_first and is_found) as are_cut
from judged
{%- endif %}

with payments as (
    select
        customer_id, order_date, sum(amount) as amount, max(product_id) as product_id,
        {%- for name in carried %}
        max({{ name }}) as {{ name }},
        {%- endfor %}
        min(file_number) as file_number
    from {{ table }}
    where is_purchase
    group by customer_id, order_date
),

gaps as (
    {% include 'payment_gaps.sql' %}
),

seen as (
    select customer_id, earlier_amount as amount, fits from gaps
    where fits is not null{% if as_of %} and order_date <= date '{{ as_of }}'{% endif %}
),

-- A first payment is taken to cover what the same amount covered for others, or else the nearest.
by_amount as (
    select amount, max_by(fits, (payments, fits)) as months
    from (
        select amount, fits, count(*) as payments from seen
        group by amount, fits
        -- Someone's own price would tell their first payment that they renewed.
        having count(distinct customer_id) >= 5
    )
    group by amount
),

by_interval as (
    select fits as months, median(amount) as amount from seen
    group by fits
    having count(*) >= 0.002 * (select count(*) from seen)
),

nearest as (
    select paid.amount, min_by(usual.months, abs(ln(paid.amount / usual.amount))) as months
    from (select distinct amount from payments) as paid
    cross join by_interval as usual
    group by paid.amount
),

periods as (
    select
        gaps.*,
        -- A monthly payer who once skips two months has not become a quarterly one.
        gaps.amount = gaps.earlier_amount and coalesce(
            gaps.fits = lag(gaps.fits) over (partition by gaps.customer_id order by gaps.order_date), true
        ) as is_in_step,
        coalesce(if(is_in_step, gaps.fits, null), by_amount.months, nearest.months, 1) as months
    from gaps
    left join by_amount on gaps.amount = by_amount.amount
    left join nearest on gaps.amount = nearest.amount
)

select
    customer_id,
    order_date,
    true as is_purchase,
    cast(amount / months as decimal(18, 4)) as amount,
    null::varchar as order_id,
    null::double as quantity,
    product_id,
    null::varchar as category,
    null::varchar as channel,
    null::decimal(18, 4) as discount,
    null::decimal(18, 4) as undated_refund,
    -- A monthly payment may be a few days late.
    least(next_day, order_date + cast(if(months = 1, 35, round(months * {{ month_days }})) as integer)) as ends_on,
    cast(months as double) as interval_months,
    {%- for name in carried %}
    {{ name }},
    {%- endfor %}
    null::varchar as problem,
    file_number
from periods

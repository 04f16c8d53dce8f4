{% from 'billing_interval.sql' import interval_of %}
select *, {{ interval_of('gap') }} as fits
from (
    select
        *,
        date_diff('day', lag(order_date) over in_order, order_date) as gap,
        lag(amount) over in_order as earlier_amount,
        -- A small extra payment replaces nothing.
        case when lead(amount) over in_order >= amount / 4 then lead(order_date) over in_order end
            as next_day
    from payments
    window in_order as (partition by customer_id order by order_date)
)

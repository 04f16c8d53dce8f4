with transactions as (
    select
        customers.customer_key,
        transactions.*
    from {{ ref('stg_transactions') }} as transactions
    inner join {{ ref('stg_customers') }} as customers
        on transactions.customer_id = customers.customer_id
),

days as (
    select
        customer_key,
        order_date,
        cast(count(case when is_purchase then 1 end) as integer) as lines,
        cast(sum(case when is_purchase then amount end) as decimal(18, 4)) as spend,
        cast(sum(case when is_purchase then discount end) as decimal(18, 4)) as discount,
        cast(sum(case when is_purchase then cast(is_online as integer) end) as integer)
            as online_lines,
        cast(sum(case when is_return then -amount end) as decimal(18, 4)) as refunds,
        cast(count(case when is_return then 1 end) as integer) as returned_lines
    from transactions
    group by customer_key, order_date
)

select
    *,
    lag(order_date) over purchases as previous_date,
    lead(order_date) over purchases as next_date
from days
window purchases as (partition by customer_key, lines > 0 order by order_date)

select
    customers.customer_key,
    transactions.order_date as return_date,
    cast(count(*) as integer) as returned_lines,
    cast(-sum(transactions.amount) as decimal(18, 4)) as refunds
from {{ ref('churn', 'stg_transactions') }} as transactions
inner join {{ ref('churn', 'stg_customers') }} as customers
    on transactions.customer_id = customers.customer_id
where transactions.is_return
group by customers.customer_key, transactions.order_date

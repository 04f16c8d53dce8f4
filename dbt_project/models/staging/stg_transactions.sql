{{ config(materialized='view') }}

{% set online = [
    'online', 'web', 'website', 'webshop', 'online store', 'internet', 'ecommerce', 'e-commerce',
    'app', 'mobile'
] %}

select
    transactions.customer_id,
    transactions.order_date,
    transactions.is_purchase and not settings.is_subscriptions as is_purchase,
    coalesce(transactions.amount < 0, not transactions.is_purchase)
    and not settings.is_subscriptions as is_return,
    transactions.amount,
    transactions.order_id,
    transactions.quantity,
    transactions.product_id,
    transactions.category,
    transactions.channel,
    -- DuckDB would make a join of `in`, and run it whether or not the column is read.
    regexp_extract(lower(transactions.channel), '^({{ online | join("|") }})$', 0) != ''
        as is_online,
    {%- for column in attribute_columns("input = 'transactions' and column_name != 'channel'") %}
    transactions.{{ column.column_name }},
    {%- endfor %}
    abs(transactions.discount) as discount,
    case when settings.has_undated_refunds then transactions.undated_refund end as undated_refund
from {{ landed('transactions') }} as transactions
cross join {{ ref('churn', 'settings') }} as settings
where transactions.order_date <= settings.as_of

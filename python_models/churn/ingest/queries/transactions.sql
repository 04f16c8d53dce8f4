-- A filter here would make DuckDB work out every cell twice, so bad rows go in and come out again.
select
    customer_id,
    order_date,
    is_purchase,
    cast(amount as decimal(18, 4)) as amount,
    order_id,
    quantity,
    product_id,
    category,
    channel,
    discount,
    cast(
        {%- if has_refunds and is_per_order %}
        -- A refund may include tax and shipping, which were never counted as revenue.
        if(amount > 0 and abs(refunded) > amount, amount, abs(refunded))
        {%- elif has_refunds %}
        abs(refunded)
        {%- else %}
        if(is_refunded, amount, null)
        {%- endif %}
        as decimal(18, 4)
    ) as undated_refund,
    {%- if has_several_files %}
    date_text,
    {%- endif %}
    {%- for name in carried %}
    {{ name }},
    {%- endfor %}
    problem,
    problem_value,
    file_number,
    file_row
from order_lines

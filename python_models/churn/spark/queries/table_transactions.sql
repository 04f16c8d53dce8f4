{% import 'cells.sql' as cell with context -%}
{% set money = 'amount' if 'amount' in cells else 'unit_price' -%}
select
    customer_id,
    order_date,
    coalesce(amount > 0 and not is_return, not is_return) as is_purchase,
    if(is_return, -abs(amount), amount) as amount,
    order_id, quantity, product_id, category, channel, discount, email, name, do_not_contact,
    case
        {%- if void %}
        when status in {{ cell.listed(void) }} then 'failed, voided or cancelled'
        {%- endif %}
        when customer_id is null then 'no customer'
        when order_date is null then 'no readable date'
        {%- if money in cells %}
        when amount is null then 'no readable amount'
        {%- endif %}
        {%- if span %}
        when order_date not between date '{{ span[0] }}' and date '{{ span[1] }}'
            then 'a stray date, far from all others'
        {%- endif %}
    end as problem,
    if(order_date is null, date_text, if(amount is null, amount_text, null)) as problem_value
from (
    select
        {{ cell.customer_id() }} as customer_id,
        {{ cell.typed('ordered_at', 'date') }} as order_date,
        {%- if money == 'unit_price' and 'quantity' in cells %}
        try_cast({{ cell.typed(money, 'double') }} * {{ cell.typed('quantity', 'double') }} as decimal(18, 4)) as amount,
        {%- else %}
        {{ cell.typed(money, 'decimal(18, 4)') }} as amount,
        {%- endif %}
        {{ cell.typed('quantity', 'double') }} as quantity,
        {{ cell.typed('discount', 'decimal(18, 4)') }} as discount,
        coalesce({{ cell.typed('quantity', 'double') }} < 0, false) as is_return,
        {%- for role in ('order_id', 'product_id', 'category', 'channel') %}
        {{ cell.text(role) }} as {{ role }},
        {%- endfor %}
        {{ cell.typed('status', 'string') }} as status,
        {{ cell.text('ordered_at') }} as date_text,
        {{ cell.text(money) }} as amount_text,
        {{ cell.contact_columns() }}
    from {{ source }}
)

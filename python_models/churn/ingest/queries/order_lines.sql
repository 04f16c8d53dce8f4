-- Every row of the order log, typed, with the `problem` that keeps it out, if any.
with typed as (
    {% include 'typed_cells.sql' %}
),

identified as (
    {%- if has_parents %}
    -- A refund may name only the order that it belongs to.
    select
        typed.* exclude (is_void),
        coalesce(typed.given_id, typed.email, parents.customer_id) as customer_id,
        typed.is_void or coalesce(parents.is_void, false) as is_void
    from typed
    left join (
        select order_id, min(coalesce(given_id, email)) as customer_id, bool_and(is_void) as is_void
        from typed
        group by order_id
    ) as parents
        on parents.order_id = if(typed.is_return or typed.amount < 0, typed.parent_order_id, null)
    {%- else %}
    select *, coalesce(given_id, email) as customer_id from typed
    {%- endif %}
),

by_order as (
    {%- if has_order_fields %}
    -- What an export says once per order, or again on each line, holds for the order once.
    select
        * exclude (customer_id, order_date, is_void, amount, refunded, {{ of_order | join(', ') }}),
        coalesce(line.customer_id, order_customer) as customer_id,
        coalesce(line.order_date, if(date_text is null, order_day, null)) as order_date,
        line.is_void or (is_order_void and (amount_text is null or {{ repeats_amount }})) as is_void,
        case
            when is_later_line then 0
            when amount_text is null and has_amount then 0
            else line.amount
        end as amount,
        if(is_later_line, null, line.refunded) as refunded
    from (
        select
            *,
            if(order_id is null, null, min(customer_id) over whole) as order_customer,
            if(order_id is null, null, min(order_date) over whole) as order_day,
            order_id is not null and bool_or(is_void) over whole as is_order_void,
            order_id is not null and count(amount) over whole > 0 as has_amount,
            {% if repeats_amount -%}
            order_id is not null and row_number() over (
                partition by file_number, order_id, order_date, amount
                order by product_id, category, quantity, file_row
            ) > 1
            {%- else %}false{% endif %} as is_later_line
        from identified
        window whole as (partition by file_number, order_id)
    ) as line
    {%- else %}
    select * from identified
    {%- endif %}
),

judged as (
    select
        * exclude (amount),
        if(is_return or quantity < 0, -abs(by_order.amount), by_order.amount) as amount,
        case
            when customer_id is null and date_text is null and amount_text is null then 'blank'
            when is_ragged then 'more cells than the header'
            when order_date is null and (customer_id is null or is_caption)
                then 'a total or a caption, not an order'
            when is_void then 'failed, voided or cancelled'
            when is_no_sale then 'neither a sale nor a return'
            {%- if drops_repeats %}
            when row_number() over (partition by file_number, whole_row order by file_row) > 1
                then 'a repeat of an earlier row'
            {%- endif %}
            when customer_id is null then 'no customer'
            when order_date is null then 'no readable date'
            {%- if has_amounts %}
            when by_order.amount is null then 'no readable amount'
            {%- endif %}
        end as problem
    from by_order
)

select
    *,
    coalesce(amount > 0, not coalesce(is_return or quantity < 0, false)) as is_purchase,
    case problem
        when 'no readable date' then date_text
        when 'no readable amount' then amount_text
    end as problem_value
from judged

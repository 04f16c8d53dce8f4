-- Every row of the order log, typed, with the `problem` that keeps it out, if any.
create or replace temp view order_lines as
with typed as (
    {% include 'typed_cells.sql' %}
),

identified as (
    select
        typed.* exclude (given_id),
        {%- if has_ids and has_emails %}
        coalesce(typed.given_id, registered.given_id, typed.email) as customer_id
    from typed
    -- A guest who gave the email of one registered customer is that customer.
    left join (
        select email, min(given_id) as given_id from typed group by email
        having min(given_id) = max(given_id)
    ) as registered using (email)
        {%- else %}
        coalesce(typed.given_id, typed.email) as customer_id
    from typed
        {%- endif %}
),

by_order as (
    {%- if has_order_fields %}
    -- What an export says once per order, or again on each line, holds for the order once.
    select * replace (
        coalesce(customer_id, any_value(customer_id) over whole) as customer_id,
        coalesce(order_date, if(date_text is null, min(order_date) over whole, null)) as order_date,
        if(amount_text is null or {{ repeats_amount }}, bool_or(is_void) over whole, is_void) as is_void,
        case
            when {{ repeats_amount }} and row_number() over lines > 1 then 0
            when amount_text is null and count(amount) over whole > 0 then 0
            else amount
        end as amount,
        if({{ repeats_amount }} and row_number() over lines > 1, null, refunded) as refunded
    )
    from identified
    window
        whole as (partition by file_number, order_id, if(order_id is null, file_row, 0)),
        lines as (
            partition by file_number, order_id, if(order_id is null, file_row, 0), order_date, amount
            order by product_id, category, quantity, file_row
        )
    {%- else %}
    select * from identified
    {%- endif %}
),

judged as (
    select
        * replace (if(is_return or quantity < 0, -abs(amount), amount) as amount),
        case
            when customer_id is null and date_text is null and amount_text is null then 'blank'
            when is_ragged then 'more cells than the header'
            when order_date is null and (customer_id is null or is_caption)
                then 'a total or a caption, not an order'
            {%- if has_several_files %}
            when file_number < max(file_number) over (
                partition by
                    customer_id, order_date, order_id, product_id,
                    if(order_id is null, date_text, null), if(order_id is null, amount, sign(amount))
            ) then 'also in a later file'
            {%- endif %}
            when is_void then 'failed, voided or cancelled'
            when customer_id is null then 'no customer'
            when order_date is null then 'no readable date'
            {%- if has_amounts %}
            when amount is null then 'no readable amount'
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

with typed as (
    {% include 'typed_cells.sql' %}
),

judged as (
    select
        *,
        case
            when coalesce(customer_id, date_text, event_type) is null then 'blank'
            when is_ragged then 'more cells than the header'
            when customer_id is null then 'no customer'
            when event_type is null then 'no event type'
            when event_date is null then 'no readable date'
            {%- if has_several_files %}
            when file_number < max(file_number) over (
                partition by customer_id, date_text, event_type, value
            ) then 'also in a later file'
            {%- endif %}
        end as problem
    from typed
)

select
    customer_id, event_date, event_type, value, problem,
    if(problem = 'no readable date', date_text, null) as problem_value, file_number, file_row
from judged

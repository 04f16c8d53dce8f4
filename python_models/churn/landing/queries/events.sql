create or replace temp view event_rows as
with typed as (
    {% include 'typed_cells.sql' %}
)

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
    end as problem,
    if(problem = 'no readable date', date_text, null) as problem_value
from typed;

-- As for orders, bad rows go in and come out again, which is quicker than a filter.
insert into landed.events
select if(problem is null, customer_id, null), event_date, event_type, value from event_rows;

delete from landed.events where customer_id is null;

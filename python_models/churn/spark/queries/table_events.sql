{% import 'cells.sql' as cell with context -%}
select
    *,
    case
        when customer_id is null then 'no customer'
        when event_type is null then 'no event type'
        when event_date is null then 'no readable date'
    end as problem
from (
    select
        {{ cell.customer_id() }} as customer_id,
        {{ cell.typed('occurred_at', 'date') }} as event_date,
        case {{ cell.typed('event_type', 'string') }}
            {%- for text, kind in types.items() %}
            when {{ literal(text) }} then {{ literal(kind) }}
            {%- endfor %}
            when null then cast(null as string)
        end as event_type,
        {{ cell.typed('value', 'decimal(18, 4)') }} as value,
        {{ cell.text('occurred_at') }} as problem_value
    from {{ source }}
)

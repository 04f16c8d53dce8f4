{% import 'cells.sql' as cell with context -%}
select
    *,
    case
        when customer_id is null then 'no customer'
        when valid_from is null and problem_value is not null then 'no readable date'
    end as problem
from (
    select
        {{ cell.customer_id() }} as customer_id,
        {{ cell.typed('valid_from', 'date') }} as valid_from,
        {{ cell.filled(cells.get('valid_from', 'null')) }} as problem_value,
        {%- for name, (column, type) in attributes.items() %}
        try_cast({{ cell.filled(column) }} as {{ type | replace('VARCHAR', 'string') }}) as {{ name }},
        {%- endfor %}
        {{ cell.contact_columns() }}
    from {{ source }}
)

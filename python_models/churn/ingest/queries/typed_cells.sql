select
    {%- for name, expression in columns.items() %}
    {{ expression }} as {{ name }},
    {%- endfor %}
    raw.file_number,
    raw.file_row,
    raw.is_ragged
from {{ source }}

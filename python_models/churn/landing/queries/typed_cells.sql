select
    raw.file_number,
    raw.file_row,
    raw.is_ragged,
    {%- for name, expression in columns.items() %}
    {{ expression }} as {{ name }},
    {%- endfor %}
from {{ source }}

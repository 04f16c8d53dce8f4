select
    *,
    {% if replayed %}as_of in (date '{{ replayed | join("', date '") }}'){% else %}false{% endif %} as is_replayed
from (
    {{ today }}
    {%- if past %}
    union all
    select * from {{ past }}
    {%- endif %}
)

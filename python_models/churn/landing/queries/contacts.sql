select
    customer_id,
    {%- for column in ('email', 'name') %}
    max_by({{ column }}, (coalesce({{ newest }}, date '1000-01-01'), {{ column }}))
        filter (where {{ column }} is not null) as {{ column }},
    {%- endfor %}
    coalesce(bool_or(do_not_contact), false) as do_not_contact,
    {{ priority }} as priority
from {{ rows }}
where customer_id is not null
group by customer_id

-- One row for each person and day, from all their files and ids.
select
    customer_id,
    {%- for column in attributes %}
    max_by({{ column }}, (own_id = customer_id, own_id)) filter (where {{ column }} is not null)
        as {{ column }},
    {%- endfor %}
    valid_from
from {{ table }}
group by customer_id, valid_from

-- The latest email and name, from the customers file if it has one.
with known as (
    select
        null::varchar as id, null::varchar as email, null::varchar as name,
        null::date as last_on, 0 as priority
    {%- for role in inputs %}
    union all
    select
        coalesce(given_id, email), email, name, coalesce(last_on, date '1000-01-01'),
        {{ 2 if role == 'customers' else 1 }}
    from people_{{ role }}
    {%- endfor %}
)

select
    coalesce(aliases.customer_id, known.id) as customer_id,
    {%- for column in ('email', 'name') %}
    max_by({{ column }}, (priority, last_on, {{ column }})) filter (where {{ column }} is not null)
        as {{ column }}{{ ',' if loop.first }}
    {%- endfor %}
from known
left join {{ aliases }} as aliases on known.id = aliases.alias and not aliases.is_shared
where known.id is not null
group by 1

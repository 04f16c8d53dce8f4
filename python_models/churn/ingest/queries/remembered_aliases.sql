{%- if remembered %}
-- A name that today's data lacks stays with whoever has another of that person's names.
with today as (
    select name, name as customer_id from buyers
    anti join todays_aliases on buyers.name = todays_aliases.alias and not is_shared
    union all
    select alias, customer_id from todays_aliases where not is_shared
),

earlier as (
    select alias as name, customer_id as person, is_shared from {{ remembered }}
    union
    select customer_id, customer_id, false from {{ remembered }}
),

found as (
    select
        person,
        coalesce(
            min(if(earlier.name = person, today.customer_id, null)), min(today.customer_id), person
        ) as customer_id
    from earlier
    left join today on earlier.name = today.name and not earlier.is_shared
    group by person
)

select
    earlier.name as alias,
    found.customer_id,
    bool_and(earlier.is_shared) as is_shared,
    false as was_id
from earlier
inner join found on earlier.person = found.person
anti join today on earlier.name = today.name
anti join todays_aliases
    on earlier.name = todays_aliases.alias and found.customer_id = todays_aliases.customer_id
where earlier.name != found.customer_id
group by earlier.name, found.customer_id
union all
{%- endif %}
select alias, customer_id, is_shared, was_id from todays_aliases

-- Pairs of names. Unless it `is_shared`, a pair is one person, who is better known by `name`.
with pairs as (
    select given_id, email, min(coalesce(first_on, date '1000-01-01')) as first_on
    from (
        select null::varchar as given_id, null::varchar as email, null::date as first_on
        {%- for role in inputs %}
        union all
        select given_id, email, first_on from people_{{ role }}
        {%- endfor %}
    )
    where given_id != email
    group by given_id, email
),

weighed as (
    select
        pairs.*,
        count(*) over (partition by email) as ids,
        count_if(buyers.last_day > buyers.first_day) over (partition by email) as regulars,
        count(*) over (partition by given_id) as emails
    from pairs
    left join buyers on pairs.given_id = buyers.name
)

select
    given_id as name,
    email as other,
    -- An office's or a till's mailbox serves many customers, and so does a marketplace's account.
    not {{ joins_by_email }} or ids > 50 or regulars > 3 or emails > 10
    {% if as_of %}or first_on > date '{{ as_of }}'{% endif %} as is_shared
from weighed
{%- for map in maps %}
union all
select new_id, old_id, false from {{ map }} where old_id != new_id
{%- endfor %}

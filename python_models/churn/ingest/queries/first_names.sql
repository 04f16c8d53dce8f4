-- A person goes by a name that has bought, that none has replaced, and of those by the newest.
with names as (
    select name, bool_or(is_replaced) as is_replaced
    from (
        select name, false as is_replaced from links where not is_shared
        union all
        select other, true from links where not is_shared
    )
    group by name
)

select
    names.name,
    concat(
        if(buyers.name is null, '0', '1'), if(is_replaced, '0', '1'),
        cast(coalesce(buyers.first_day, date '1000-01-01') as varchar), names.name
    ) as best
from names
left join buyers on names.name = buyers.name

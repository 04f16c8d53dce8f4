-- Under every name of the person, since a later file may have only one of them.
select name_hash, source, max(said_on) as said_on, cast(max(yes_files) as integer) as yes_files
from (
    select name_hash, source, said_on, yes_files from opt_outs
    union all
    select people.name_hash, source, said_on, yes_files
    from opt_outs
    inner join people_names as people
        on opt_outs.customer_id = people.customer_id and not people.is_shared
)
group by name_hash, source

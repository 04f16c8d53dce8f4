select {{ columns | join(', ') }}
from (
    select *, row_number() over (partition by customer_id, {{ per }} order by {{ prefer }}, id_then) as place
    from (
        select
            stored.* exclude (customer_id),
            stored.customer_id as id_then,
            coalesce(aliases.customer_id, stored.customer_id) as customer_id
        from {{ table }} as stored
        left join {{ aliases }} as aliases
            on stored.customer_id = aliases.alias and not aliases.is_shared
    )
)
where place = 1

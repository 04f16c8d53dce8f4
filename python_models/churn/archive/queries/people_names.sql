-- Every name in today's data, with whose it is. Someone who has not bought stands for themselves.
with names as (
    select customer_id as name from {{ transactions }}
    union
    select customer_id from {{ outcomes }}
    union
    select name from {{ consents }}
    union
    select customer_id from {{ aliases }}
),

owned as (
    select alias as name, customer_id, is_shared from {{ aliases }}
    union all
    select name, name, false
    from names
    anti join {{ aliases }} as aliases on names.name = aliases.alias and not aliases.is_shared
)

select *, md5(name) as name_hash from owned

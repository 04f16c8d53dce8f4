with fields as (
    select distinct field.key, if(field.type = 'OBJECT', json_keys(field.value), null) as inner_keys
    from {{ source }} as records, json_each(records.json) as field
)

select [key] as keys from fields group by key having count(inner_keys) = 0
union
select [key, unnest(inner_keys)] from fields
order by all

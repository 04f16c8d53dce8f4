{{ config(materialized='view') }}

select
    position,
    input,
    topic,
    detail
from {{ source('landed', 'account') }}
union all
select
    cast(1000000 + row_number() over (order by first_day) as integer) as position,
    'transactions' as input,
    'missing days' as topic,
    concat(
        'No purchases from ', first_day, ' to ', last_day,
        '. Taken as missing from the export, and not learned as churn.'
    ) as detail
from {{ source('landed', 'holes') }}

with settings as (
    select * from {{ source('landed', 'settings') }}
),

buyers as (
    select transactions.customer_id
    from {{ source('landed', 'transactions') }} as transactions
    cross join settings
    where transactions.is_purchase and transactions.order_date <= settings.as_of
    union
    select outcomes.customer_id
    from {{ source('landed', 'outcomes') }} as outcomes
    cross join settings
    where coalesce(outcomes.snapshot_date, settings.as_of) <= settings.as_of
)

select
    -- Numbered in a fixed order, so that the order of the input changes nothing.
    cast(row_number() over (order by buyers.customer_id) as integer) as customer_key,
    buyers.customer_id,
    {{ stable_fraction("concat(settings.seed, ':', buyers.customer_id)") }} as draw
from buyers
cross join settings

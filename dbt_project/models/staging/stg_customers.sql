with settings as (
    select * from {{ ref('churn', 'settings') }}
),

buyers as (
    select transactions.customer_id
    from {{ landed('transactions') }} as transactions
    cross join settings
    where transactions.is_purchase and transactions.order_date <= settings.as_of
    union
    select outcomes.customer_id
    from {{ landed('outcomes') }} as outcomes
    cross join settings
    where coalesce(outcomes.snapshot_date, settings.as_of) <= settings.as_of
),

drawn as (
    select
        buyers.customer_id,
        {{ stable_fraction("concat(settings.seed, ':', buyers.customer_id)") }} as draw
    from buyers
    cross join settings
),

-- Customers are numbered lot by lot, so that no one machine has to sort them all.
lots as (
    select
        floor(1024 * draw) as lot,
        count(*) as customers
    from drawn
    group by lot
),

starts as (
    select
        lot,
        sum(customers) over (order by lot) - customers as customers_before
    from lots
)

select
    -- In a fixed order, so that the order of the input changes nothing.
    cast(
        starts.customers_before
        + row_number() over (partition by starts.lot order by drawn.customer_id) as integer
    ) as customer_key,
    drawn.customer_id,
    drawn.draw
from drawn
inner join starts on starts.lot = floor(1024 * drawn.draw)

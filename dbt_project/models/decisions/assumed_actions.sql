with settings as (
    select * from {{ ref('churn', 'settings') }}
),

seed as (
    {{ seed_or_table(
        'interventions', 'actions_table', ['action', 'cost', 'save_rate', 'capacity']
    ) }}
)

select
    trim(seed.action) as action,
    try_cast(seed.cost as double) as cost,
    {{ typed_share('seed.save_rate') }} as save_rate,
    -- An unreadable capacity must fail its test, not pass as no limit.
    case when trim(seed.capacity) != '' then coalesce(try_cast(seed.capacity as bigint), -1) end
        as capacity
from seed
cross join settings
where settings.contact_cost is null and coalesce(seed.action, seed.cost, seed.save_rate) is not null
union all
select
    'Contact' as action,
    contact_cost as cost,
    save_rate,
    null as capacity
from settings
where contact_cost is not null

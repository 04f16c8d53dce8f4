with scheme as (
    select
        trim(seed.tier) as risk_tier,
        round({{ typed_share('seed.lower_bound') }}, 10) as lower_bound,
        round({{ typed_share('seed.upper_bound') }}, 10) as upper_bound,
        lower(trim(seed.includes)) as includes,
        seed.action as tier_action
    from ({{ tier_schemes() }}) as seed
    inner join {{ ref('churn', 'settings') }} as settings
        on trim(seed.scheme) = settings.tier_scheme
)

select
    risk_tier,
    cast(row_number() over (order by lower_bound desc) as integer) as tier_rank,
    lower_bound,
    upper_bound,
    case includes when 'lower' then upper_bound when 'upper' then lower_bound end as excluded_bound,
    tier_action
from scheme

with changes as (
    from {{ changes }}
),

points as (
    select *, true as is_tier_change from changes
    union all
    select customer_id, as_of, churn_probability, risk_tier, null, false
    from {{ monthly }}
    anti join changes using (customer_id, as_of)
    where churn_probability is not null
)

select points.*, runs.is_replayed
from points
inner join ({{ runs }}) as runs using (as_of)

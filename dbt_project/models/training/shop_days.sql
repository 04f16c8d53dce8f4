with purchases as (
    select
        purchase_date,
        count(*) as purchases
    from {{ ref('churn', 'purchase_days') }}
    group by purchase_date
),

days as (
    select
        as_of,
        {{ each_integer(0, days_between('first_day', 'as_of')) }} as days_ago
    from {{ ref('churn', 'settings') }}
)

select
    days.days_ago,
    case when holes.first_day is null then coalesce(purchases.purchases, 0) end as purchases
from days
left join purchases on purchases.purchase_date = {{ add_days('days.as_of', '-days.days_ago') }}
left join {{ ref('churn', 'missing_days') }} as holes
    on {{ add_days('days.as_of', '-days.days_ago') }} between holes.first_day and holes.last_day

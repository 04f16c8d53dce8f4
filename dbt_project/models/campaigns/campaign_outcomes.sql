-- depends_on: {{ source('churn_history', 'campaigns') }}

with settings as (
    select * from {{ ref('churn', 'settings') }}
),

members as (
    select
        members.*,
        customers.customer_key,
        -- The control group stands in for those contacted, whose outcome is not the untreated one.
        if(members.is_control, count(*) over arm / sum(if(members.is_control, 1, 0)) over arm, 0)
            as untreated_weight
    from {{ ref('churn', 'campaign_members') }} as members
    left join {{ ref('churn', 'stg_customers') }} as customers
        on members.customer_id = customers.customer_id
    window arm as (partition by members.campaign, members.action)
),

bought as (
    select
        members.campaign,
        members.customer_key,
        sum(purchases.spend) as revenue
    from {{ ref('churn', 'purchase_days') }} as purchases
    inner join members on purchases.customer_key = members.customer_key
    where
        purchases.purchase_date > members.started_on and purchases.purchase_date <= members.ends_on
    group by members.campaign, members.customer_key
),

judged as (
    select
        members.*,
        members.ends_on > settings.as_of as is_open,
        members.customer_key is not null
        and {{ is_on_record('members.started_on', 'members.ends_on') }} as is_known,
        bought.customer_key is not null as has_bought,
        case when settings.has_amounts then coalesce(bought.revenue, 0) end as spend
    from members
    cross join settings
    left join bought
        on members.campaign = bought.campaign and members.customer_key = bought.customer_key
)

select
    * {{ but('is_known', 'has_bought', 'spend') }},
    case when is_known then cast(has_bought as integer) end as retained,
    case when is_known then cast(spend as double) end as revenue
from judged

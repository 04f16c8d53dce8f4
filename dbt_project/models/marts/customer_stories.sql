{{ config(contract={'enforced': not is_in_host()}) }}

-- The report holds no more than this, so that it stays a file that opens at once.
with listed as (
    select stakes.*
    from {{ ref('churn', 'customer_stakes') }} as stakes
    inner join {{ ref('churn', 'customer_risk_plan') }} as plan
        on stakes.customer_id = plan.customer_id
    order by
        plan.expected_profit desc nulls last,
        stakes.churn_probability desc nulls last,
        stakes.customer_id asc
    limit 50000
),

history as (
    {%- for name in ('purchase_history', 'subscription_history') %}
    select
        snapshot_id,
        days_ago
    from {{ ref('churn', name) }}
    {{ 'union all' if loop.first }}
    {%- endfor %}
),

purchases as (
    select
        history.snapshot_id,
        history.days_ago,
        row_number() over (partition by history.snapshot_id order by history.days_ago) as nth_latest
    from history
    inner join listed on history.snapshot_id = listed.snapshot_id
),

days as (
    select
        snapshot_id,
        {{ joined('cast(days_ago as string)', ' ', 'days_ago') }} as purchase_days_ago
    from purchases
    where nth_latest <= 24
    group by snapshot_id
)

select
    {{ as_given('listed.customer_id') }} as customer_id,
    {{ reference_of('listed.customer_id') }} as reference,
    days.purchase_days_ago
from listed
cross join {{ ref('churn', 'settings') }} as settings
left join days on listed.snapshot_id = days.snapshot_id

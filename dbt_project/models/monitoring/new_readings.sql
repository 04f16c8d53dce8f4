-- depends_on: {{ source('churn_history', 'scores') }}

with due as (
    select
        scores.*,
        customers.customer_key
    from {{ ref('churn', 'due_scores') }} as scores
    -- Someone missing from the export has no known outcome.
    inner join {{ ref('churn', 'stg_customers') }} as customers
        on scores.customer_id = customers.customer_id
    cross join {{ ref('churn', 'settings') }} as settings
    where {{ is_on_record('scores.as_of', add_days('scores.as_of', 'scores.within_days')) }}
),

stayed as (
    select distinct
        due.as_of,
        due.within_days,
        due.customer_key
    from {{ ref('churn', 'purchase_days') }} as purchases
    inner join due on purchases.customer_key = due.customer_key
    where {{ days_between('due.as_of', 'purchases.purchase_date') }} between 1 and due.within_days
    union all
    select
        due.as_of,
        due.within_days,
        due.customer_key
    from {{ ref('churn', 'subscription_runs') }} as runs
    inner join due on runs.customer_key = due.customer_key
    where
        {{ is_run_on('due.as_of') }}
        and {{ stays_subscribed('due.as_of', add_days('due.as_of', 'due.within_days')) }}
),

touched as (
    select
        due.as_of,
        due.within_days,
        due.customer_key,
        {{ product_of('members.untreated_weight') }} as weight
    from due
    inner join {{ ref('churn', 'randomised_members') }} as members
        on due.customer_key = members.customer_key
    where {{ is_touched('due.as_of', 'due.within_days') }}
    group by due.as_of, due.within_days, due.customer_key
),

outcomes as (
    select
        due.*,
        if(stayed.customer_key is null, 1, 0) as silent,
        coalesce(touched.weight, 1) as weight
    from due
    left join stayed using (as_of, within_days, customer_key)
    left join touched using (as_of, within_days, customer_key)
),

-- The weight of buyers ranked below each customer; ties count half.
placed as (
    select
        *,
        sum(weight * (1 - silent)) over (partition by as_of, within_days order by probability)
        - sum(weight * (1 - silent)) over (partition by as_of, within_days, probability) / 2
            as buyers_below
    from outcomes
    where weight > 0
)

select
    as_of,
    within_days,
    risk_tier,
    count(*) as customers,
    power(sum(weight), 2) / sum(weight * weight) as effective_customers,
    sum(weight * probability) / sum(weight) as predicted_rate,
    sum(weight * silent) / sum(weight) as actual_rate,
    sum(weight * power(probability - silent, 2)) / sum(weight) as brier,
    case
        when risk_tier is null then
            sum(weight * silent * buyers_below)
            / nullif(sum(weight * silent) * sum(weight * (1 - silent)), 0)
    end as roc_auc
from placed
group by as_of, within_days, rollup (risk_tier)

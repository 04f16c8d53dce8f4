select count(*) as customers
from {{ ref('churn', 'customer_risk_plan') }}
having
    count(*) != (select count(*) from {{ ref('churn', 'stg_customers') }})
    or count(case
        when
            (churn_probability is null) != (risk_tier in ('Churned', 'Grace', 'Notice', 'Unscored'))
            then 1
    end) > 0
    or count(case
        when
            recommended_action is not null
            and (do_not_contact or coalesce(churn_probability, return_probability) is null)
            then 1
    end) > 0

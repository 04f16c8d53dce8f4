select count(*) as customers
from {{ ref('customer_risk') }}
having
    count(*) != (select count(*) from {{ ref('stg_customers') }})
    or count(*) != count(distinct customer_id)
    or count(case when churn_probability not between 0 and 1 then 1 end) > 0
    or count(case
        when (churn_probability is null) != (risk_tier in ('Churned', 'Unscored')) then 1
    end) > 0
    or count(case
        when recommended_action is not null and (do_not_contact or risk_tier = 'Churned') then 1
    end) > 0

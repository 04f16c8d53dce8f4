{% if name == 'training_set' %}
select snapshots.*, customers.customer_id
from {{ training_set }} as snapshots
inner join {{ stg_customers }} as customers using (customer_key)
{% elif name == 'customer_risk_plan' %}
select
    customer_id, risk_tier, churn_probability, revenue_at_risk,
    recommended_action, contact_cost, expected_profit
from {{ customer_risk_plan }}
where risk_tier != 'Churned' or recommended_action is not null
{% else %}
select * from {{ table }}
{% endif %}

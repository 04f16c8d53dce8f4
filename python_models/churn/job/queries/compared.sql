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
{% elif name == 'data' %}
select
    count(*) as lines,
    coalesce(sum(amount), 0)::double as amount,
    (select count(*) from {{ stg_customers }}) as customers,
    (select count(*) filter (where is_churned) from {{ stg_outcomes }}) as churners
from {{ stg_transactions }}
{% elif name == 'assumed_actions' %}
-- A cost moves with the typical order.
select * exclude (cost) from {{ table }}
{% else %}
select * from {{ table }}
{% endif %}

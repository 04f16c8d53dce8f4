select
    count(churn_probability) as active_customers,
    sum(churn_probability) as expected_churners,
    sum(revenue_at_risk) as revenue_at_risk,
    count(recommended_action) as contacts,
    sum(contact_cost) as contact_cost,
    sum(expected_profit) as expected_profit
from {{ plan }}

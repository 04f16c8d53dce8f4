select *, true as is_tier_change from {{ changes }}
{%- if monthly %}
union all
select customer_id, as_of, churn_probability, risk_tier, null, false
from {{ monthly }} as monthly
anti join {{ monthly_changes }} as changed using (customer_id, as_of)
where churn_probability is not null
{%- endif %}

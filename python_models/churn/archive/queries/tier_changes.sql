select
    later.customer_id,
    later.as_of,
    later.churn_probability,
    later.risk_tier,
    {{ 'earlier.risk_tier' if earlier else 'null::varchar' }} as previous_tier
from {{ later }} as later
{%- if earlier %}
left join {{ earlier }} as earlier using (customer_id)
where later.risk_tier is distinct from earlier.risk_tier
{%- else %}
where false
{%- endif %}

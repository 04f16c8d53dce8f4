select
    null::varchar as customer_id,
    null::date as as_of,
    null::integer as within_days,
    null::varchar as risk_tier,
    null::double as probability
where false
{%- for run in due %}
union all
select
    customer_id, as_of, {{ run.days }}, risk_tier,
    {{ 'churn_probability' if run.is_window else '1 - purchase_probability_30d' }}
from {{ run.scores }}
where churn_probability is not null
{%- endfor %}

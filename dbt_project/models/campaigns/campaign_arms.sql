select
    campaign,
    action,
    started_on,
    ends_on,
    is_open,
    cost,
    {%- for arm, is_in in [('contacted', 'not is_control'), ('control', 'is_control')] %}
    count(*) filter (where {{ is_in }}) as {{ arm }},
    {%- for name, outcome in [('retention', 'retained'), ('revenue', 'revenue')] %}
    avg({{ outcome }}) filter (where {{ is_in }}) as {{ arm }}_{{ name }},
    {%- endfor %}
    -- One more of each outcome keeps a small group that all stayed from looking certain.
    (sum(retained) filter (where {{ is_in }}) + 1)
    * (sum(1 - retained) filter (where {{ is_in }}) + 1)
    / power(count(retained) filter (where {{ is_in }}) + 2, 3) as {{ arm }}_retention_variance,
    var_samp(revenue) filter (where {{ is_in }}) / count(revenue) filter (where {{ is_in }})
        as {{ arm }}_revenue_variance,
    {%- endfor %}
    -- One value for both groups: a large customer's luck in the draw must not pass for profit.
    sum(churn_probability * customer_value) / sum(churn_probability) as value_of_a_save,
    count(*) as members
from {{ ref('churn', 'campaign_outcomes') }}
group by campaign, action, started_on, ends_on, is_open, cost

-- The save rate is the share of the control group's churn that contact removes. Campaigns are
-- pooled with Mantel-Haenszel weights, so a riskier campaign is compared only with its own control.
with weighted as (
    select
        *,
        contacted * control / (contacted + control) as weight
    from {{ ref('churn', 'campaign_arms') }}
    where is_randomised and contacted_retention is not null and control_retention is not null
),

pooled as (
    select
        action,
        campaign,
        {%- for arm in ('contacted', 'control') %}
        sum(weight * (1 - {{ arm }}_retention)) as {{ arm }}_churn,
        sum(weight * weight * {{ arm }}_retention_variance) as {{ arm }}_variance,
        {%- endfor %}
        cast(sum(members) as bigint) as members
    from weighted
    group by action, rollup (campaign)
),

ratios as (
    select
        *,
        contacted_churn / control_churn as ratio,
        sqrt(contacted_variance + control_variance * power(contacted_churn / control_churn, 2))
        / control_churn as standard_error,
        1.959964 * sqrt(
            contacted_variance / power(contacted_churn, 2)
            + control_variance / power(control_churn, 2)
        ) as log_margin
    from pooled
    where contacted_churn > 0 and control_churn > 0
)

select
    action,
    campaign,
    members,
    1 - ratio as save_rate,
    standard_error,
    1 - ratio * exp(log_margin) as save_rate_low,
    1 - ratio * exp(-log_margin) as save_rate_high
from ratios

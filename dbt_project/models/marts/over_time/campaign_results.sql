select
    arms.campaign,
    arms.action,
    arms.started_on,
    arms.ends_on,
    case
        when arms.is_open then 'open'
        when arms.retention_gain is null then 'not measurable'
        when arms.retention_gain_low > 0 then 'kept customers'
        when arms.retention_gain_high < 0 then 'lost customers'
        else 'no effect shown'
    end as verdict,
    arms.contacted,
    arms.control,
    arms.contacted_retention,
    arms.control_retention,
    {%- for name in ('retention_gain', 'revenue_gain', 'profit') %}
    arms.{{ name }},
    arms.{{ name }}_low,
    arms.{{ name }}_high,
    {%- endfor %}
    rates.save_rate,
    rates.save_rate_low,
    rates.save_rate_high
from (
    select
        *,
        {%- for name in ('retention', 'revenue') %}
        {{ with_interval(
            name ~ '_gain',
            'contacted_' ~ name ~ ' - control_' ~ name,
            'contacted_' ~ name ~ '_variance + control_' ~ name ~ '_variance'
        ) }},
        {%- endfor %}
        {{ with_interval(
            'profit',
            'contacted * ((contacted_retention - control_retention) * value_of_a_save - cost)',
            'power(contacted * value_of_a_save, 2)
            * (contacted_retention_variance + control_retention_variance)'
        ) }}
    from {{ ref('churn', 'campaign_arms') }}
) as arms
left join {{ ref('churn', 'save_rate_estimates') }} as rates
    on arms.action = rates.action and arms.campaign = rates.campaign

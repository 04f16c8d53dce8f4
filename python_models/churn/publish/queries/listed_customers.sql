select
    stories.reference,
    contacts.contact_rank as rank,
    risk.risk_tier as tier,
    round(100 * risk.churn_probability, 1) as risk,
    round(100 * risk.return_probability) as return_chance,
    round(risk.customer_value) as value,
    round(risk.mrr) as mrr,
    round(risk.net_spend_total) as spent,
    nullif(round(risk.refunds_total), 0) as refunds,
    risk.recommended_action as action,
    round(risk.expected_profit, 2) as profit,
    cast(risk.reasons_raise_risk as integer) as is_raised,
    {%- for n in (1, 2, 3) %}
    coalesce(contacts.reason_{{ n }}, risk.reason_{{ n }}) as reason_{{ n }},
    {%- endfor %}
    cast(risk.next_renewal_date as varchar) as renewal,
    {%- for name in segments %}
    segment_{{ loop.index }}.segment_value as segment_{{ loop.index }},
    {%- endfor %}
    risk.rfm_segment as segment_0,
    {%- for day in days %}
    past.risk_{{ loop.index0 }},
    {%- endfor %}
    stories.purchase_days_ago as purchases
from customer_stories as stories
inner join customer_risk as risk on stories.customer_id = risk.customer_id
left join contact_list as contacts on stories.customer_id = contacts.customer_id
{%- for name in segments %}
left join customer_segments as segment_{{ loop.index }}
    on stories.customer_id = segment_{{ loop.index }}.customer_id and segment_{{ loop.index }}.segment = {{ name | literal }}
{%- endfor %}
{%- if days %}
left join (
    select
        {%- for day in days %}
        round(100 * max(if(as_of = date '{{ day }}', churn_probability, null))) as risk_{{ loop.index0 }},
        {%- endfor %}
        customer_id
    from customer_risk_history
    where customer_id in (select customer_id from customer_stories)
    group by customer_id
) as past on stories.customer_id = past.customer_id
{%- endif %}
order by contacts.contact_rank nulls last, risk.churn_probability desc nulls last, stories.reference

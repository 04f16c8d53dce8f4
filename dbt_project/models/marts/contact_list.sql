{{ config(materialized='view') }}

select
    cast(row_number() over (
        order by risk.expected_profit desc, risk.churn_probability desc, risk.customer_id asc
    ) as bigint) as contact_rank,
    risk.customer_id,
    coalesce(contacts.email, case when risk.customer_id like '%@%' then risk.customer_id end)
        as email,
    contacts.name,
    risk.recommended_action,
    risk.expected_profit,
    risk.churn_probability,
    risk.risk_tier,
    risk.customer_value,
    risk.reasons_raise_risk,
    risk.reason_1,
    risk.reason_2,
    risk.reason_3
from {{ ref('customer_risk') }} as risk
left join {{ ref('stg_contacts') }} as contacts on risk.customer_id = contacts.customer_id
where
    risk.recommended_action is not null
    -- With no value to go by, everyone who may be contacted is listed, by risk.
    or (
        risk.customer_value is null
        and risk.churn_probability is not null
        and not risk.do_not_contact
        and risk.open_campaign is null
    )

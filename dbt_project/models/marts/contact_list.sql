{{ config(materialized='view', contract={'enforced': not is_in_host()}) }}

with listed as (
    select
        *,
        cast(customer_id as string) as id
    from {{ ref('churn', 'customer_risk') }}
    where
        recommended_action is not null
        -- With no value to go by, everyone who may be contacted is listed, by risk.
        or (
            customer_value is null
            and churn_probability is not null
            and not do_not_contact
            and open_campaign is null
        )
)

select
    cast(row_number() over (
        order by listed.expected_profit desc, listed.churn_probability desc, listed.id asc
    ) as bigint) as contact_rank,
    listed.customer_id,
    coalesce(contacts.email, case when listed.id like '%@%' then listed.id end) as email,
    contacts.name,
    listed.recommended_action,
    listed.expected_profit,
    listed.churn_probability,
    listed.risk_tier,
    listed.customer_value,
    listed.reasons_raise_risk,
    listed.reason_1,
    listed.reason_2,
    listed.reason_3,
    {{ reference_of('listed.id') }} as reference
from listed
cross join {{ ref('churn', 'settings') }} as settings
left join {{ ref('churn', 'stg_contacts') }} as contacts on listed.id = contacts.customer_id

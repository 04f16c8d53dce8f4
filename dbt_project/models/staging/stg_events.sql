{{ config(materialized='view') }}

select
    customers.customer_key,
    events.event_date,
    case
        when events.event_type in ('email_send', 'email_delivered', 'received_email')
            then 'email_sent'
        when events.event_type in ('email_open', 'opened_email') then 'email_opened'
        when events.event_type in ('email_click', 'clicked_email') then 'email_clicked'
        when events.event_type in ('session_start', 'visit', 'login') then 'session'
        when events.event_type in ('cart', 'cart_started') then 'cart_created'
        when events.event_type in ('abandoned_cart', 'cart_abandon') then 'cart_abandoned'
        when events.event_type in ('support', 'support_ticket') then 'support_contact'
        when events.event_type in ('points_used', 'points_spent') then 'points_redeemed'
        else events.event_type
    end as event_type,
    events.value
from {{ landed('events') }} as events
inner join {{ ref('churn', 'stg_customers') }} as customers
    on events.customer_id = customers.customer_id

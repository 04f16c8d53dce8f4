with events as (
    select * from {{ ref('churn', 'event_history') }}
),

counts as (
    select
        snapshot_id,
        {%- for event_type, days in [
            ('email_sent', 180), ('email_opened', 180), ('email_clicked', 180), ('session', 90),
            ('cart_created', 90), ('cart_abandoned', 90), ('support_contact', 365)
        ] %}
        count(case when event_type = '{{ event_type }}' and days_ago < {{ days }} then 1 end)
            as {{ event_type }},
        {%- endfor %}
        min(case when event_type = 'session' then days_ago end) as days_since_session,
        sum(case when event_type = 'points_earned' then value end) as points_earned,
        sum(case when event_type = 'points_redeemed' then abs(value) else 0 end) as points_redeemed
    from events
    group by snapshot_id
)

select
    snapshot_id,
    email_opened / nullif(email_sent, 0) as email_open_rate_180d,
    email_clicked / nullif(email_sent, 0) as email_click_rate_180d,
    counts.session as sessions_90d,
    days_since_session,
    cart_abandoned / nullif(greatest(cart_created, cart_abandoned), 0) as cart_abandonment_90d,
    support_contact as support_contacts_365d,
    cast(points_redeemed as double) / nullif(points_earned, 0) as points_used_share
from counts

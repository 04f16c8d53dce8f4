-- Billing systems overwrite a subscription's plan, price and seats. Shown at a past cutoff, today's
-- would tell who stayed long enough to change them.
with terms as (
    select
        subscriptions.*,
        {%- for name in ('plan', 'mrr', 'seats', 'interval_months') %}
        subscriptions.{{ name }} != lag(subscriptions.{{ name }}) over in_order
            as has_new_{{ name }},
        {%- endfor %}
        {{ days_between('subscriptions.started_on', 'settings.as_of') }} as age,
        row_number() over in_order = 1 as is_first,
        lead(subscriptions.started_on) over in_order is null as is_last
    from {{ ref('churn', 'subscription_terms') }} as subscriptions
    cross join {{ ref('churn', 'settings') }} as settings
    window in_order as (
        partition by subscriptions.customer_key
        order by subscriptions.started_on, subscriptions.mrr, subscriptions.plan
    )
),

halfway as (
    select median(age) as age from terms
    where is_first
),

cells as (
    {%- for name, level in [
        ('plan', 'terms.plan'),
        ('mrr', 'floor(4 * ln(greatest(terms.mrr, 0) + 1))'),
        ('seats', 'floor(4 * ln(greatest(terms.seats, 0) + 1))'),
        ('interval_months', 'terms.interval_months')
    ] %}
    select
        '{{ name }}' as term,
        count(case when terms.is_first then 1 end) as subscriptions,
        count(case when terms.is_first and terms.age < halfway.age then 1 end) as recent,
        count(case when terms.is_last and terms.age > 90 then 1 end) as settled,
        count(case when terms.is_last and terms.age > 90 then terms.ended_on end) as ended,
        count(case when not terms.is_last then 1 end) as replaced,
        count(case when terms.has_new_{{ name }} then 1 end) as changes
    from terms
    cross join halfway
    group by cast({{ level }} as string)
    {{ 'union all' if not loop.last }}
    {%- endfor %}
),

shares as (
    select
        *,
        sum(recent) over its / sum(subscriptions) over its as recent_share,
        sum(ended) over its / nullif(sum(settled) over its, 0) as ended_share
    from cells
    window its as (partition by term)
),

judged as (
    select
        term,
        -- A table that starts a row at each change keeps the old terms.
        sum(changes) >= greatest(3, 0.005 * sum(subscriptions)) as records_changes,
        -- Else terms that are overwritten drift with the age of a first row: a chi-squared test.
        coalesce(
            sum(
                power(recent - subscriptions * recent_share, 2)
                / nullif(subscriptions * recent_share * (1 - recent_share), 0)
            ) > count(*) + 3 * sqrt(2 * count(*)) + 3,
            false
        ) as drifts,
        bool_or(ended >= 20 and ended = settled and replaced < 0.05 * ended and ended_share < 0.9)
            as marks_leavers
    from shares
    group by term
)

select
    {%- for name, parts in [('plan', "'plan'"), ('mrr', "'mrr', 'seats'"), ('seats', "'seats'")] %}
    coalesce(bool_and(
        judged.term not in ({{ parts }})
        -- A stored model reads only what it was shown.
        or settings.is_scoring or array_contains(settings.fixed_attributes, '{{ name }}')
        or ((judged.records_changes or not judged.drifts) and not judged.marks_leavers)
    ), true) as is_{{ name }}_dated,
    {%- endfor %}
    -- The model cannot do without it, so this only warns.
    coalesce(bool_and(
        judged.term != 'interval_months' or settings.is_scoring
        or judged.records_changes or not judged.drifts
    ), true) as is_interval_dated
from judged
cross join {{ ref('churn', 'settings') }} as settings

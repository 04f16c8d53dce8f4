{# Each snapshot's `subscription_terms`, with nothing that was not known at its cutoff. #}
{% macro terms_at_cutoffs() -%}
select
    snapshot_id, days_ago, days_in_spell + days_ago as subscribed_days, spell, plan, mrr, seats,
    interval_months, price_change, is_same_offer,
    coalesce(days_to_end > days_ago, true) as is_running,
    case when days_to_end <= days_ago then days_ago - days_to_end end as ended_days_ago,
    coalesce(days_to_trial_end > days_ago, false) as is_in_trial,
    case when coalesce(days_to_end > days_ago, true) then {{ days_to_renewal() }} end as days_to_renewal
from ({{ history_of(ref('churn', 'subscription_terms'), 'started_on', [
    'started_on', 'days_in_spell', 'spell', 'plan', 'mrr', 'seats', 'interval_months',
    'price_change', 'is_same_offer', 'days_to_end', 'days_to_trial_end', 'billed_from'
], 'customer_key') }})
{%- endmacro %}

{# From the cutoff to the first billing day after it. A trial's end is one. #}
{% macro days_to_renewal() -%}
    {%- set cutoff = add_days('started_on', 'days_ago') -%}
    {%- set elapsed, step = days_between('billed_from', cutoff), 'round(interval_months * ' ~ month_days() ~ ')' -%}
    {%- set months = '(year(' ~ cutoff ~ ') - year(billed_from)) * 12 + month(' ~ cutoff ~ ') - month(billed_from)' -%}
    {%- set whole = 'floor((' ~ months ~ ') / round(interval_months)) * round(interval_months)' -%}
    cast(case
        when {{ elapsed }} < 0 then -{{ elapsed }}
        when interval_months < 0.98 then {{ step }} - {{ elapsed }} % {{ step }}
        when {{ add_months('billed_from', whole) }} > {{ cutoff }}
            then {{ days_between(cutoff, add_months('billed_from', whole)) }}
        else {{ days_between(cutoff, add_months('billed_from', whole ~ ' + round(interval_months)')) }}
    end as integer)
{%- endmacro %}

{# The row of `subscription_runs as runs` that was a customer's latest on a day. #}
{% macro is_run_on(day) -%}
    runs.started_on <= {{ day }} and coalesce(runs.next_started_on > {{ day }}, true)
{%- endmacro %}

{# Whether someone on that run did not churn up to the last day, or if they had left, came back. #}
{% macro stays_subscribed(day, last) -%}
    case
        when runs.ended_on <= {{ day }} then coalesce(runs.next_started_on <= {{ last }}, false)
        else coalesce(runs.left_on > {{ last }}, true)
    end
{%- endmacro %}

{# What a row of `subscription_terms as terms` earns after a day, up to the last. #}
{% macro earned_between(day, last) -%}
    cast(terms.mrr as double) / {{ month_days() }} * greatest(0, {{ days_between(
        'greatest(terms.paid_from, ' ~ day ~ ')', 'least(terms.ended_on, ' ~ last ~ ')'
    ) }})
{%- endmacro %}

{# Of a snapshot's subscriptions: that of the running one with the most MRR, or else of the latest. #}
{% macro of_main_subscription(column) -%}
    max_by({{ column }}, (is_running, if(is_running, coalesce(mrr, 0), 0), -days_ago, {{ column }}))
    filter (where {{ column }} is not null)
{%- endmacro %}

{# Whether a subscription ended within three days of a renewal, if those are counted from that day. #}
{% macro ends_on_a_billing_day(billed_from) -%}
    ({{ days_between(billed_from, 'ended_on') }} + 3) % (interval_months * {{ month_days() }}) < 6
{%- endmacro %}

{% macro add_days(day, days) -%}
    ({{ day }} + cast({{ days }} as integer))
{%- endmacro %}

{% macro month_days() -%}
    {{ 365.25 / 12 }}
{%- endmacro %}

{# The one place that decides what a snapshot may see: its customer's rows up to and including
   the cutoff day, which is `days_ago` 0. A model that calls it is a history, for features to read. #}
{% macro history_of(relation, day, columns, customer='customer_id') -%}
{%- set past_day = 'cast(past.' ~ day ~ ' as date)' -%}
select
    snapshots.snapshot_id,
    {{ churn.days_between(past_day, 'snapshots.cutoff_date') }} as days_ago
    {%- for column in columns %},
    past.{{ column }}
    {%- endfor %}
from {{ relation }} as past
inner join {{ ref('churn', 'snapshots') }} as snapshots
    {% if customer == 'customer_key' -%}
    on past.customer_key = snapshots.customer_key
    {%- else -%}
    on cast(past.{{ customer }} as string) = snapshots.customer_id
    {%- endif %}
where {{ past_day }} <= snapshots.cutoff_date
{%- endmacro %}

{# The row of `stg_attributes as profiles` that stood on a day. #}
{% macro is_valid_on(day) -%}
    coalesce(profiles.valid_from <= {{ day }}, true) and coalesce(profiles.valid_until > {{ day }}, true)
{%- endmacro %}

{# Whether all that happened after the first day, up to the last, is known. #}
{% macro is_on_record(first, last) -%}
    ({{ first }} >= settings.first_day and {{ add_days(last, 'settings.grace_days') }} <= settings.as_of
    and not exists (
        select 1 from {{ ref('churn', 'missing_days') }} as holes
        where holes.first_day <= {{ last }} and holes.last_day > {{ first }}
    ))
{%- endmacro %}

{# Each customer's money in and out by day, for outcomes. A refund with no date is on its order's. #}
{% macro net_flows() -%}
    select customer_key, purchase_date as day, spend - coalesce(undated_refunds, 0) as revenue, 1 as purchases
    from {{ ref('churn', 'purchase_days') }}
    union all
    select customer_key, return_date, -refunds, 0 from {{ ref('churn', 'return_days') }}
{%- endmacro %}

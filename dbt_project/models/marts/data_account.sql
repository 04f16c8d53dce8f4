{{ config(materialized='view') }}

select
    position,
    input,
    topic,
    detail
from {{ ref('churn', 'stg_account') }}
union all
select
    cast(1000000 + row_number() over (order by first_day) as integer) as position,
    'transactions' as input,
    'missing days' as topic,
    concat(
        'No purchases from ', first_day, ' to ', last_day,
        '. Taken as missing from the export, and not learned as churn.'
    ) as detail
from {{ ref('churn', 'missing_days') }}
union all
select
    2000000 as position,
    'transactions' as input,
    'later rows' as topic,
    as_of_note as detail
from {{ ref('churn', 'settings') }}
where as_of_note is not null
{%- for name in ('plan', 'mrr', 'seats') %}
union all
select
    {{ 3000000 + loop.index }} as position,
    'transactions' as input,
    'left out' as topic,
    concat(
        '{{ name }}: it may be today', {{ quoted("'s") }},
        ' value on old rows, so it is no feature unless listed in fixed_attributes'
    ) as detail
from {{ ref('churn', 'dated_terms') }}
where not is_{{ name }}_dated
{%- endfor %}
union all
select
    3000004 as position,
    'transactions' as input,
    'note' as topic,
    concat(
        'The billing interval may be today', {{ quoted("'s") }}, ' value on old rows, which would ',
        'make long contracts look safer than they are. Export a row for each change of interval.'
    ) as detail
from {{ ref('churn', 'dated_terms') }}
where not is_interval_dated

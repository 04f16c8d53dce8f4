{{ config(materialized='view') }}

-- depends_on: {{ source('churn_history', 'runs') }}

{% for runs in ('earlier_runs', 'run_summary') %}
select
    as_of,
    trained_on,
    is_replayed,
    is_generated,
    is_labelled,
    window_days,
    customers,
    active_customers,
    expected_churners,
    all_settings
from {{ ref('churn', runs) }}
{{ 'union all' if not loop.last }}
{% endfor %}

{# The one place that decides what a snapshot may see: its customer's rows up to and including
   the cutoff day, which is `days_ago` 0. #}
{% macro history_of(relation, day, columns) -%}
select
    snapshots.snapshot_id,
    {{ days_between('past.' ~ day, 'snapshots.cutoff_date') }} as days_ago,
    {%- for column in columns %}
    past.{{ column }}{{ ',' if not loop.last }}
    {%- endfor %}
from {{ relation }} as past
inner join {{ ref('snapshots') }} as snapshots on past.customer_key = snapshots.customer_key
where past.{{ day }} <= snapshots.cutoff_date
{%- endmacro %}

{# The row of `stg_attributes as profiles` that stood on a day. #}
{% macro is_valid_on(day) -%}
    coalesce(profiles.valid_from <= {{ day }}, true) and coalesce(profiles.valid_until > {{ day }}, true)
{%- endmacro %}

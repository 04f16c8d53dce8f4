{{ config(materialized='view') }}

select
    snapshots.*
    {%- for column in feature_columns() %},
    {%- set cell = column.model ~ '.' ~ adapter.quote(column.name) %}
    {% if column.kind == 'number' -%}
    case when abs({{ cell }}) < 1e38 then cast({{ cell }} as float) end
    {%- elif column.kind == 'list' -%}
    {{ cell }}
    {%- else -%}
    cast({{ cell }} as {{ 'float' if column.kind == 'flag' else dbt.type_string() }})
    {%- endif %} as {{ adapter.quote(column.name) }}
    {%- endfor %}
from {{ ref('snapshots') }} as snapshots
{%- for name in feature_models() %}
left join {{ ref(name) }} as {{ name }} on snapshots.snapshot_id = {{ name }}.snapshot_id
{%- endfor %}

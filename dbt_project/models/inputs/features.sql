{{ config(materialized='view') }}

select
    {%- for column in feature_columns() %}
    {{ as_model_input(column) }} as {{ adapter.quote(column.name) }},
    {%- endfor %}
    snapshots.*
from {{ ref('snapshots') }} as snapshots
{% for name in feature_models() %}
left join {{ ref(name) }} on snapshots.snapshot_id = {{ name }}.snapshot_id
{% endfor %}

{{ config(materialized='view') }}

select *
from {{ ref('snapshots') }}
{%- for feature_model in feature_models() %}
left join {{ ref(feature_model) }} using (snapshot_id)
{%- endfor %}

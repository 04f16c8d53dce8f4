{{ config(materialized='view') }}

{% set fitted = ['scoring_models', 'survival_model', 'trained_features', 'feature_baselines'] %}

{% for name in model_marts() + fitted %}
select '{{ ref(name).identifier }}' as table_name
{{ 'union all' if not loop.last }}
{% endfor %}

{{ config(materialized='view') }}

{% for name in model_marts() + ['scoring_models', 'survival_model', 'trained_features', 'feature_baselines'] %}
select '{{ ref(name).identifier }}' as table_name
{{ 'union all' if not loop.last }}
{% endfor %}

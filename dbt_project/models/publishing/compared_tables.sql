{{ config(materialized='view') }}

{% set names = [
    'settings', 'stg_customers', 'training_set', 'feature_catalog', 'period_outcomes', 'shop_days',
    'past_cohorts', 'customer_risk_plan', 'tiers', 'assumed_actions', 'stg_transactions',
    'stg_outcomes'
] %}

{% for name in names %}
select
    '{{ name }}' as table_name,
    {{ quoted(ref('churn', name).render()) }} as relation
{{ 'union all' if not loop.last }}
{% endfor %}

{{ config(materialized='view') }}

{{ relations_of([
    'settings', 'stg_customers', 'training_set', 'feature_catalog', 'period_outcomes', 'shop_days',
    'past_cohorts', 'customer_risk_plan', 'tiers', 'assumed_actions', 'stg_transactions',
    'stg_outcomes'
]) }}

{# Everything that is published. Add your own marts here. #}
{% macro marts() %}
    {{ return([
        'customer_risk', 'customer_scores', 'purchase_chances', 'customer_features',
        'customer_attributes', 'risk_tier_summary', 'contact_list', 'action_summary', 'run_summary',
        'logistic_contributions', 'logistic_scores', 'data_account', 'set_aside_rows',
        'run_history', 'customer_risk_history', 'tier_moves', 'track_record', 'feature_drift',
        'model_health', 'campaign_results', 'save_rates',
    ] + model_marts()) }}
{% endmacro %}

{# Those in marts/model/. They are stored with the model, and scoring publishes them again. #}
{% macro model_marts() %}
    {{ return([
        'model_card', 'leaderboard', 'backtest_deciles', 'backtest_curves', 'value_backtest',
        'return_backtest', 'profit_curve', 'profit_strategies', 'feature_importance',
        'partial_dependence', 'tree_rules', 'tree_depth_curve', 'logistic_coefficients',
        'logistic_penalties', 'hazard_ratios', 'survival_curves', 'cohort_retention',
        'window_options', 'churn_by_category',
    ]) }}
{% endmacro %}

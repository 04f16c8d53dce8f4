{# Everything that is published. Add your own marts here. #}
{% macro marts() %}
    {{ return([
        'customer_risk', 'customer_scores', 'purchase_chances', 'customer_features',
        'customer_attributes', 'risk_tier_summary', 'contact_list', 'action_summary', 'run_summary',
        'leaderboard', 'backtest_deciles', 'backtest_curves', 'value_backtest', 'return_backtest',
        'profit_curve', 'profit_strategies',
        'feature_importance', 'partial_dependence', 'tree_rules', 'tree_depth_curve',
        'logistic_coefficients', 'logistic_penalties', 'logistic_contributions', 'logistic_scores',
        'hazard_ratios', 'survival_curves', 'cohort_retention', 'window_options', 'churn_by_category',
        'data_account', 'set_aside_rows',
    ]) }}
{% endmacro %}

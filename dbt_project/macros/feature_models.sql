{# Every model in models/features/ with one row per snapshot. Add yours here. #}
{% macro feature_models() %}
    {{ return([
        'rfm_features',
        'rfm_segments',
        'rhythm_features',
        'basket_features',
        'category_features',
        'engagement_features',
        'attribute_features',
    ]) }}
{% endmacro %}

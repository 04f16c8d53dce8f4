{# What a contact is worth, against contacting nobody. #}
{% macro contact_profit(probability, value, action) -%}
    ({{ probability }} * {{ action }}.save_rate * {{ value }} - {{ action }}.cost)
{%- endmacro %}

{# A flat value if one is set; else the margin on next year's revenue if the customer stays. #}
{% macro customer_value(scores) -%}
    coalesce(settings.customer_value, {{ scores }}.revenue_if_retained * settings.margin_rate)
{%- endmacro %}

{# The join to `tiers`. Exactly 0 and exactly 1 always have a tier. #}
{% macro is_in_tier(probability) -%}
    {{ probability }} between tiers.lower_bound and tiers.upper_bound
    and ({{ probability }} in (0, 1) or {{ probability }} != tiers.excluded_bound)
{%- endmacro %}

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

{# A shipped seed, or the table that a setting names in its place, with every column as text. #}
{% macro seed_or_table(seed, setting, columns) -%}
    select {% for name in columns %}cast({{ name }} as string) as {{ name }}{{ ', ' if not loop.last }}{% endfor %}
    from {{ var(setting, none) or ref('churn', seed) }}
{%- endmacro %}

{% macro tier_schemes() -%}
    {{ seed_or_table('risk_tiers', 'tiers_table', ['scheme', 'tier', 'lower_bound', 'upper_bound', 'includes', 'action']) }}
{%- endmacro %}

{# What to call that seed or table in a message. #}
{% macro place_of(seed, setting) -%}
    {{ setting if var(setting, none) else 'seeds/' ~ seed ~ '.csv' }}
{%- endmacro %}

{# A cell written as 0.4 or as 40%; null if it is neither. #}
{% macro typed_share(cell) -%}
    cast(try_cast(replace({{ cell }}, '%', '') as decimal(18, 8)) as double)
    / case when {{ cell }} like '%!%%' escape '!' then 100 else 1 end
{%- endmacro %}

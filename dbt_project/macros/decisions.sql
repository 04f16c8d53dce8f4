{# The `incentive` goes to everyone who then buys, also to those who would have anyway. #}
{% macro contact_cost(probability, reduction) -%}
    (cost + coalesce(incentive, 0) * (1 - {{ probability }} + {{ reduction }}))
{%- endmacro %}

{# A total of `customer_stakes`, and the ends of its 90% range, as three columns. An error in the
   shop's level moves everyone together, and so does one in what they spend; their own luck does not. #}
{% macro total_at_risk(name) -%}
    {%- set variance -%}
        (power(coalesce(sum({{ name }} * level_error), 0), 2)
        + sum({{ name }} * {{ name }} * (1 - churn_probability) / nullif(churn_probability, 0)))
        / nullif(power(sum({{ name }}), 2), 0) + coalesce(power(avg(if(churn_probability is null, null, revenue_error)), 2), 0)
    {%- endset -%}
    {{ with_range(name, 'sum(' ~ name ~ ')', variance) }}
{%- endmacro %}

{# A sum of money and the ends of its 90% range, as three columns. `variance` is relative to it. #}
{% macro with_range(name, total, variance) -%}
    {{ total }} as {{ name }},
    {%- for end, sign in [('low', '-'), ('high', '+')] %}
    {{ total }} * exp({{ sign }}1.644854 * sqrt(ln(1 + {{ variance }}))) as {{ name }}_{{ end }}{{ ',' if loop.first }}
    {%- endfor %}
{%- endmacro %}

{# The join to `tiers`. Exactly 0 and exactly 1 always have a tier. #}
{% macro is_in_tier(probability) -%}
    {{ probability }} between tiers.lower_bound and tiers.upper_bound
    and ({{ probability }} in (0, 1) or {{ probability }} != tiers.excluded_bound)
{%- endmacro %}

{# A shipped seed, or the table that a setting names in its place, with every column as text. #}
{% macro seed_or_table(seed, setting, columns, optional=[]) -%}
    select {% for name in columns + optional %}cast({{ name }} as string) as {{ name }}{{ ', ' if not loop.last }}{% endfor %}
    from {{ with_columns(var(setting, none) or ref('churn', seed), optional) }}
{%- endmacro %}

{% macro unless_blank(cell, value, otherwise) -%}
    if(trim({{ cell }}) != '', {{ value }}, {{ otherwise }})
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

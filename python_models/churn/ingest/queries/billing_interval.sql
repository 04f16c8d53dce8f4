{# The billing interval, in months, that so many days fit. #}
{% macro interval_of(days) -%}
case
    when {{ days }} between 26 and 35 then 1
    when {{ days }} between 86 and 97 then 3
    when {{ days }} between 176 and 189 then 6
    when {{ days }} between 355 and 376 then 12
end
{%- endmacro %}

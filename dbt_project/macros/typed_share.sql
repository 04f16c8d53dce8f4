{# A seed's cell written as 0.4 or as 40%; null if it is neither. #}
{% macro typed_share(cell) -%}
    cast(try_cast(replace({{ cell }}, '%', '') as decimal(18, 8)) as double)
    / case when {{ cell }} like '%!%%' escape '!' then 100 else 1 end
{%- endmacro %}

{# The few things that SQL engines spell differently. #}

{% macro days_between(earlier, later) -%}
    {{ return(adapter.dispatch('days_between', 'churn')(earlier, later)) }}
{%- endmacro %}

{% macro duckdb__days_between(earlier, later) -%}
    cast({{ later }} - {{ earlier }} as integer)
{%- endmacro %}

{% macro add_days(day, days) -%}
    {{ return(adapter.dispatch('add_days', 'churn')(day, days)) }}
{%- endmacro %}

{% macro duckdb__add_days(day, days) -%}
    ({{ day }} + cast({{ days }} as integer))
{%- endmacro %}

{# One row for each integer from first to last, both included. #}
{% macro each_integer(first, last) -%}
    {{ return(adapter.dispatch('each_integer', 'churn')(first, last)) }}
{%- endmacro %}

{% macro duckdb__each_integer(first, last) -%}
    cast(unnest(generate_series({{ first }}, {{ last }})) as integer)
{%- endmacro %}

{# A repeatable number in [0, 1) for a text, from MD5, which no engine or version changes. #}
{% macro stable_fraction(text) -%}
    {{ return(adapter.dispatch('stable_fraction', 'churn')(text)) }}
{%- endmacro %}

{% macro duckdb__stable_fraction(text) -%}
    cast(concat('0x', left(md5({{ text }}), 8)) as bigint) / 4294967296
{%- endmacro %}

{# A condition that stops the build with the user's sentence, on any row that has one. #}
{% macro fail_on(problem) -%}
    {{ return(adapter.dispatch('fail_on', 'churn')(problem)) }}
{%- endmacro %}

{% macro duckdb__fail_on(problem) -%}
    case when {{ problem }} is not null then error({{ problem }}) else false end
{%- endmacro %}

{% macro quoted(text) -%}
    {{ 'null' if text is none else dbt.string_literal(dbt.escape_single_quotes(text | string)) }}
{%- endmacro %}

{# The few things that DuckDB and Spark spell differently. #}

{% macro days_between(earlier, later) -%}
    {{ return(adapter.dispatch('days_between', 'churn')(earlier, later)) }}
{%- endmacro %}

{% macro duckdb__days_between(earlier, later) -%}
    cast({{ later }} - {{ earlier }} as integer)
{%- endmacro %}

{% macro spark__days_between(earlier, later) -%}
    datediff({{ later }}, {{ earlier }})
{%- endmacro %}

{# One row for each integer from first to last, both included. It must be a whole column. #}
{% macro each_integer(first, last) -%}
    {{ return(adapter.dispatch('each_integer', 'churn')(first, last)) }}
{%- endmacro %}

{% macro duckdb__each_integer(first, last) -%}
    cast(unnest(generate_series({{ first }}, {{ last }})) as integer)
{%- endmacro %}

{% macro spark__each_integer(first, last) -%}
    explode(sequence({{ first }}, {{ last }}))
{%- endmacro %}

{# One row for each position in lists of the same length, given as `column='list'`. #}
{% macro each_item() -%}
    {{ return(adapter.dispatch('each_item', 'churn')(kwargs)) }}
{%- endmacro %}

{% macro duckdb__each_item(lists) -%}
    {% for name, list in lists.items() %}unnest({{ list }}) as {{ name }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro spark__each_item(lists) -%}
    inline(arrays_zip({{ lists.values() | join(', ') }})) as ({{ lists | join(', ') }})
{%- endmacro %}

{# The item of a list at a place that is counted from 0. #}
{% macro item_at(list, place) -%}
    {{ return(adapter.dispatch('item_at', 'churn')(list, place)) }}
{%- endmacro %}

{% macro duckdb__item_at(list, place) -%}
    {{ list }}[{{ place + 1 }}]
{%- endmacro %}

{% macro spark__item_at(list, place) -%}
    {{ list }}[{{ place }}]
{%- endmacro %}

{# What follows a `*` to leave these columns out. #}
{% macro but() -%}
    {{ return(adapter.dispatch('but', 'churn')(varargs | join(', '))) }}
{%- endmacro %}

{% macro duckdb__but(columns) -%}
    exclude ({{ columns }})
{%- endmacro %}

{% macro spark__but(columns) -%}
    except ({{ columns }})
{%- endmacro %}

{% macro add_months(day, months) -%}
    {{ return(adapter.dispatch('add_months', 'churn')(day, months)) }}
{%- endmacro %}

{% macro duckdb__add_months(day, months) -%}
    cast({{ day }} + to_months(cast({{ months }} as integer)) as date)
{%- endmacro %}

{% macro spark__add_months(day, months) -%}
    add_months({{ day }}, cast({{ months }} as integer))
{%- endmacro %}

{# A table, with nulls for any of these columns that it lacks. #}
{% macro with_columns(relation, names) -%}
    {{ return(adapter.dispatch('with_columns', 'churn')(relation, names) if names else relation) }}
{%- endmacro %}

{% macro duckdb__with_columns(relation, names) -%}
    (from {{ relation }} union all by name select null as {{ names | join(', null as ') }} where false)
{%- endmacro %}

{% macro spark__with_columns(relation, names) -%}
    {%- set present = adapter.get_columns_in_relation(relation) | map(attribute='name') | list -%}
    (select *{% for name in names if name not in present %}, null as {{ name }}{% endfor %} from {{ relation }})
{%- endmacro %}

{# The columns of these relations, in order: each as its relation's place, its name and its type. #}
{% macro columns_of(relations) %}
    {{ return(adapter.dispatch('columns_of', 'churn')(relations)) }}
{% endmacro %}

{# duckdb_columns() would load every attached database. #}
{% macro duckdb__columns_of(relations) %}
    {% set queries = [] %}
    {% for relation in relations %}
        {% do queries.append(
            'select ' ~ loop.index0 ~ ' as place, column_name, column_type, row_number() over () as nth'
            ~ ' from (describe ' ~ relation.render() ~ ')'
        ) if load_relation(relation) %}
    {% endfor %}
    {% set query = 'select * exclude (nth) from (' ~ queries | join(' union all ') ~ ') order by place, nth' %}
    {{ return(run_query(query).rows if queries else []) }}
{% endmacro %}

{% macro spark__columns_of(relations) %}
    {% set found = [] %}
    {% for relation in relations %}
        {% set place = loop.index0 %}
        {% for column in adapter.get_columns_in_relation(relation) %}
            {% do found.append((place, column.name, column.dtype)) %}
        {% endfor %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{# A group's values as a list, in order. #}
{% macro list_of(value, order_by) -%}
    {{ return(adapter.dispatch('list_of', 'churn')(value, order_by)) }}
{%- endmacro %}

{% macro duckdb__list_of(value, order_by) -%}
    array_agg({{ value }} order by {{ order_by }})
{%- endmacro %}

{% macro spark__list_of(value, order_by) -%}
    sort_array(array_agg(struct({{ order_by }} as place, {{ value }} as item))).item
{%- endmacro %}

{# A group's texts as one text, in order. #}
{% macro joined(text, separator, order_by) -%}
    {{ return(adapter.dispatch('joined', 'churn')(text, quoted(separator), order_by)) }}
{%- endmacro %}

{% macro duckdb__joined(text, separator, order_by) -%}
    string_agg({{ text }}, {{ separator }} order by {{ order_by }})
{%- endmacro %}

{% macro spark__joined(text, separator, order_by) -%}
    string_agg({{ text }}, {{ separator }}) within group (order by {{ order_by }})
{%- endmacro %}

{# A number as whole, with commas between its thousands. #}
{% macro in_thousands(number) -%}
    {{ return(adapter.dispatch('in_thousands', 'churn')(number)) }}
{%- endmacro %}

{% macro duckdb__in_thousands(number) -%}
    format('{:,}', cast(round({{ number }}) as bigint))
{%- endmacro %}

{% macro spark__in_thousands(number) -%}
    format_number(round({{ number }}), 0)
{%- endmacro %}

{# A repeatable number in [0, 1) for a text, from MD5, which no engine or version changes. #}
{% macro stable_fraction(text) -%}
    {{ return(adapter.dispatch('stable_fraction', 'churn')(text)) }}
{%- endmacro %}

{% macro duckdb__stable_fraction(text) -%}
    cast(concat('0x', left(md5({{ text }}), 8)) as bigint) / 4294967296
{%- endmacro %}

{% macro spark__stable_fraction(text) -%}
    cast(conv(left(md5({{ text }}), 8), 16, 10) as bigint) / 4294967296
{%- endmacro %}

{# A condition that stops the build with the user's sentence, on any row that has one. #}
{% macro fail_on(problem) -%}
    {{ return(adapter.dispatch('fail_on', 'churn')(problem)) }}
{%- endmacro %}

{% macro duckdb__fail_on(problem) -%}
    case when {{ problem }} is not null then error({{ problem }}) else false end
{%- endmacro %}

{% macro spark__fail_on(problem) -%}
    if({{ problem }} is null, false, raise_error('ChurnError: ' || {{ problem }} || '\n\n'))
{%- endmacro %}

{# A field of a JSON object, as text. #}
{% macro json_field(object, name) -%}
    {{ return(adapter.dispatch('json_field', 'churn')(object, name)) }}
{%- endmacro %}

{% macro duckdb__json_field(object, name) -%}
    json_extract_string({{ object }}, '$.{{ name }}')
{%- endmacro %}

{% macro spark__json_field(object, name) -%}
    get_json_object({{ object }}, '$.{{ name }}')
{%- endmacro %}

{# Any text as a literal. #}
{% macro quoted(text) -%}
    {{ return('cast(null as string)' if text is none else adapter.dispatch('quoted', 'churn')(text | string)) }}
{%- endmacro %}

{% macro duckdb__quoted(text) -%}
    '{{ text.replace("'", "''") }}'
{%- endmacro %}

{% macro spark__quoted(text) -%}
    '{{ text.replace('\\', '\\\\').replace("'", "\\'") }}'
{%- endmacro %}

{% macro text(role) -%}
    nullif(trim(cast({{ cells.get(role, 'null') }} as string)), '')
{%- endmacro %}

{% macro listed(texts) -%}
    ({% for each in texts %}{{ literal(each) }}{{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}

{% macro filled(cell, also_blank=()) -%}
    if(trim(cast({{ cell }} as string)) in {{ listed(blanks + also_blank) }}, null, trim(cast({{ cell }} as string)))
{%- endmacro %}

{% macro typed(role, type) -%}
    try_cast({{ cells.get(role, 'null') }} as {{ type }})
{%- endmacro %}

{% macro customer_id() -%}
    {%- set cell = cells.get('customer_id') or cells['email'] -%}
    if(contains(cast({{ cell }} as string), '@'), lower(trim({{ cell }})), {{ filled(cell, guests) }})
{%- endmacro %}

{% macro is_no(role) -%}
    case when {{ filled(cells.get(role, 'null')) }} is not null then
        lower({{ text(role) }}) in {{ listed(noes) }} or try_cast({{ text(role) }} as double) <=> 0
    end
{%- endmacro %}

{% macro contact_columns() -%}
    if(contains({{ text('email') }}, '@'), lower({{ text('email') }}), null) as email,
    coalesce({{ text('name') }}, nullif(concat_ws(' ', {{ text('first_name') }}, {{ text('last_name') }}), '')) as name,
    -- Anything but a blank or a clear no is an opt-out.
    not {{ is_no('do_not_contact') }} or {{ is_no('accepts_marketing') }} as do_not_contact
{%- endmacro %}

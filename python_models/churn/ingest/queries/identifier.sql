case
    when {{ cell }} in ({{ blanks | listed }}) then null
    {%- if not plain %}
    -- Most ids need nothing, and one match says so.
    when regexp_matches({{ cell }}, '^[\w-]+\d$') then {{ cell }}
    when {{ text }} in ({{ blanks | listed }}) then null
    when contains({{ text }}, '@') then lower({{ text }})
    else {{ code }}
    {%- else %}
    else {{ cell }}
    {%- endif %}
end

case
    -- Most ids need nothing, and one match says so.
    when regexp_full_match({{ cell }}, '[\w-]+\d') then {{ cell }}
    when {{ text }} in ({{ blanks | join(', ') }}) then null
    when contains({{ text }}, '@') then lower({{ text }})
    -- A whole number that passed through a float column
    when {{ text }} like '%.0' and regexp_full_match({{ text }}, '\d+\.0') then left({{ text }}, -2)
    else {{ text }}
end

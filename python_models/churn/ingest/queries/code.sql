case
    when {{ text }} like '%.0' and regexp_matches({{ text }}, '^\d+\.0$')
        then left({{ text }}, length({{ text }}) - 2)
    else {{ text }}
end

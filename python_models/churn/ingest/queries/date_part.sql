case
    when {{ cell }} like '____-__-__%' then left({{ cell }}, 10)
    -- A spreadsheet's serial number
    when regexp_matches({{ cell }}, '^\s*\d{5}([.,]\d+)?\s*$') then left(trim({{ cell }}), 5)
    -- Unix seconds or milliseconds
    when regexp_matches({{ cell }}, '^\s*1\d{9}(\d{3})?(\.\d+)?\s*$')
        then strftime(epoch_ms(left(trim({{ cell }}), 10)::bigint * 1000), '%Y-%m-%d')
    else regexp_replace(
        {{ cell }},
        '(T|\bat )?\d{1,2}:\d{2}(:\d{2}([.,]\d+)?)?[\s\p{Zs}]*([AaPp]\.?[Mm]\.?)?\s*([A-Z]{1,4}\b)?\s*([+-]\d{2}(:?\d{2})?)?',
        ' '
    )
end

-- One spare column catches rows with too many cells, which lenient reading would cut short.
select
    {{ listed }},
    {%- if not parallel %}
    -- A quote left open turns the rows after it into one cell.
    list_bool_or([
        length(line) - length(replace(line, {{ delimiter }}, '')) >= {{ width - 1 }}
        for line in string_split(concat_ws(' '{% for at in range(width) %}, c{{ at }}{% endfor %}), chr(10))[2:]
    ]) as swallows_rows,
    {%- endif %}
    coalesce(trim(c{{ width }}) <> '', false) as is_ragged
from read_csv(
    {{ path }},
    auto_detect = false,
    header = false,
    hive_partitioning = false,
    compression = '{{ compression }}',
    skip = {{ skip }},
    delim = {{ delimiter }},
    quote = '"',
    escape = '"',
    strict_mode = false,
    null_padding = true,
    parallel = {{ parallel }},
    max_line_size = {{ max_row_bytes }},
    columns = { {% for position in range(width + 1) %}'c{{ position }}': 'varchar', {% endfor %} }
)

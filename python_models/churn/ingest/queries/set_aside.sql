select
    {{ role | literal }} as input,
    case file_number
        {%- for file in files %} when {{ loop.index0 }} then {{ file | literal }}{% endfor %}
    end as file_name,
    file_row,
    problem as reason,
    left(problem_value, 200) as cell
from {{ judged }}
where problem != 'blank'

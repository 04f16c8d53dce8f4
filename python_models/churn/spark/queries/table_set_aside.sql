select
    {{ names[0] }} as input,
    {{ names[1] }} as file_name,
    cast(null as bigint) as file_row,
    problem as reason,
    left(problem_value, 200) as cell
from ({{ judged }})
where problem is not null

select
    problem as reason,
    count(*) as rows,
    null as first_row,
    min(problem_value) filter (where problem is not null) as first_value
from ({{ judged }})
group by problem
order by rows desc, reason

-- The same rows, with another reason to set some aside.
select
    * exclude (problem, problem_value),
    coalesce(earlier.problem, {{ problem }}) as problem,
    if(earlier.problem is null, {{ value }}, earlier.problem_value) as problem_value
from {{ table }} as earlier

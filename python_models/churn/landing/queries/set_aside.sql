insert into landed.set_aside_rows
select
    {{ role }} as input,
    [{{ files }}][file_number + 1] as file_name,
    file_row,
    problem as reason,
    left(problem_value, 200) as cell
from {{ judged }}
where problem <> 'blank'

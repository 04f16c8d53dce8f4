select
    reason,
    count(*) as rows,
    min(file_name) as first_file,
    arg_min(file_row, (file_name, file_row)) as first_row,
    arg_min_null(cell, (file_name, file_row)) as first_value
from landed.set_aside_rows
where input = {{ role }}
group by reason
order by rows desc, reason

select
    reason,
    count(*) as rows,
    min(file_name) as first_file,
    min_by(file_row, (file_name, coalesce(file_row, 0))) as first_row,
    min_by(coalesce(cell, ''), (file_name, coalesce(file_row, 0))) as first_value
from {{ set_aside }}
group by reason
order by count(*) desc, reason

-- Rows that say the same as an earlier one are set aside. Rows that contradict it are returned.
create or replace temp table repeats as
select
    rowid as row_id,
    customer_id,
    file_number,
    file_row,
    row_number() over same_day as copy_number,
    hash({{ values }}) = first(hash({{ values }})) over same_day as is_same
from customer_rows
semi join (
    select customer_id from customer_rows where problem is null
    group by customer_id, valid_from having count(*) > 1
) as repeated using (customer_id)
where problem is null
window same_day as (partition by customer_id, valid_from order by file_number, file_row);

update customer_rows set problem = 'a repeat of an earlier row'
where rowid in (select row_id from repeats where copy_number > 1);

select customer_id, file_number, file_row from repeats where not is_same
order by file_number, file_row limit 1;

-- The first row that gives an earlier row's customer another value. Files may fill each other's gaps.
select max(file_number) as file_number, max_by(file_row, (file_number, file_row)) as file_row
from customer_rows
semi join repeated_customers using (customer_id)
where problem is null
group by customer_id, valid_from
having false
    {%- for column in values %}
    or min({{ column }}) != max({{ column }})
    {%- if is_labelled %} or count({{ column }}) not in (0, count(*)){% endif %}
    {%- endfor %}
order by 1, 2
limit 1

select
    count(*) + (select count(*) from {{ events }}) as lines,
    approx_count_distinct(customer_id) + (select count(*) from {{ outcomes }}) as customers
from {{ transactions }}

{%- set is_stray = "order_date not between date '%s' and date '%s'" % (first, last) -%}
delete from landed.transactions where {{ is_stray }};

create or replace temp view judged_lines as
select * replace (
    coalesce(problem, if({{ is_stray }}, 'a stray date, far from all others', null)) as problem,
    if(problem is null, date_text, problem_value) as problem_value
)
from order_lines;

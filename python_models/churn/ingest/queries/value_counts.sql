select text, count(*) as rows
from (select {{ cell }} as text from raw where {{ cell }} is not null limit {{ rows }})
group by text
order by count(*) desc, text

select text, count(*) as rows
from (select {{ cell }} as text from raw where text is not null limit {{ rows }})
group by text
order by rows desc, text

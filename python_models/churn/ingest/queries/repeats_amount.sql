-- Among orders of several lines: whether any shows two amounts, and how many amounts they show.
select coalesce(bool_or(lowest <> highest), false) as differs, count(distinct lowest) as totals
from (
    select min({{ amount }}) as lowest, max({{ amount }}) as highest
    from (select * from raw {% if limit %}limit {{ limit }}{% endif %}) as raw
    where order_id is not null
    group by file_number, order_id, ordered_at
    having count({{ amount }}) > 1
)

-- True where every order of several lines shows one and the same amount on all of them.
select bool_and(is_same)
from (
    select min({{ amount }}) = max({{ amount }}) as is_same
    from raw
    where order_id is not null
    group by file_number, order_id, ordered_at
    having count({{ amount }}) > 1
)

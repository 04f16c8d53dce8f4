select
    min(size) as lowest,
    max(size) as highest,
    bool_and(size % 5 = 0) as is_round,
    count_if(size > gross) > 0.02 * count(*) as exceeds_gross
from (select abs({{ discount }}) as size, abs({{ gross or 'null::double' }}) as gross from {{ source }})
where size > 0

select
    coalesce(aliases.customer_id, given.customer_id) as customer_id,
    given.* exclude (customer_id)
from {{ table }} as given
left join {{ matches }}

select {{ each_item(first_day='missing_from', last_day='missing_until') }}
from {{ ref('churn', 'landing') }}

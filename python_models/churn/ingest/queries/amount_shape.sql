select
    count({{ amount }}) < count(*) as has_blanks,
    count({{ amount }}) > 0 as has_amounts
from raw

select
    snapshot_id,
    -- The day after the cutoff is 1; a purchase on the cutoff day itself comes round in 365.
    cast(365.25 * (1 + floor(days_ago / 365.25)) - days_ago as integer) as days_ahead,
    cast(1 + floor(days_ago / 365.25) as integer) as years_back
from {{ ref('purchase_history') }}

select
    count(interval_months) > 0 as has_intervals,
    avg(if(date_diff('day', order_date, ends_on) < 25, 1, 0)) as short_share,
    -- Longer than any free trial.
    coalesce(avg(if(coalesce(amount, 0) = 0, 1, 0)) filter (
        where date_diff('day', order_date, ends_on) > 62 and ends_on <= current_date
    ), 0) as unpaid_ended,
    coalesce(avg(if(coalesce(amount, 0) = 0, 1, 0)) filter (where ends_on is null), 1) as unpaid_running,
    count(*) filter (where amount is null) as unpriced,
    count(*) filter (where is_ended_trial) as ended_trials,
    count(*) filter (where is_ended_trial and customer_id in (
        select customer_id from {{ table }} where not is_trial
    )) as continued_trials
from (
    select *, is_trial and trial_ends_on is null and ends_on <= current_date as is_ended_trial
    from {{ table }}
)

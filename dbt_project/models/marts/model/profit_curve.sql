with hundredths as (
    select {{ each_integer(0, 100) }} as hundredth
),

thresholds as (
    select hundredth / 100 as threshold from hundredths
),

curve as (
    select
        contacts.split,
        thresholds.threshold,
        sum(if(contacts.churn_probability > thresholds.threshold, contacts.weight, 0)) as contacted,
        round(sum(if(
            contacts.churn_probability > thresholds.threshold, contacts.weight * contacts.profit, 0
        )), 4) as profit
    from {{ ref('churn', 'backtest_contacts') }} as contacts
    cross join thresholds
    group by contacts.split, thresholds.threshold
)

select
    *,
    -- Chosen on the validation rows where there are any; else it is hindsight.
    threshold = first_value(threshold) over (order by split = 'test', profit desc, threshold desc)
        as is_best
from curve
{{ or_as_stored() }}

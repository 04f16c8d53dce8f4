-- For money and for the marts, so also the terms that features may not see.
select
    snapshot_id,
    cast(coalesce(sum(case when is_running then mrr end), max_by(mrr, (-days_ago, mrr))) as double)
        as monthly_price,
    cast(sum(if(is_running and not is_in_trial, mrr, 0 * mrr)) as double) as mrr,
    {{ of_main_subscription('plan') }} as plan,
    {{ of_main_subscription('days_to_renewal') }} as days_to_renewal
from ({{ terms_at_cutoffs() }})
group by snapshot_id

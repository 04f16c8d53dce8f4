with settings as (
    select * from {{ source('landed', 'settings') }}
    where not is_labelled
),

steps as (
    select
        *,
        -- However few cutoffs are asked for, reach back far enough for a backtest.
        {{ each_integer(0, 'max_cutoffs + cast(ceil(window_days / period_days) as integer)') }}
            as cutoff_index
    from settings
),

dated as (
    select
        *,
        {{ add_days('as_of', '-cutoff_index * period_days') }} as cutoff_date
    from steps
),

-- What follows a cutoff is known up to as-of, or up to a stretch that the export is missing.
observed as (
    select
        dated.cutoff_index,
        dated.cutoff_date,
        dated.window_days,
        greatest(0, coalesce(
            min({{ days_between('dated.cutoff_date', 'holes.first_day') }} - 1),
            {{ days_between('dated.cutoff_date', 'dated.as_of') }}
        )) as observed_days
    from dated
    left join {{ source('landed', 'holes') }} as holes on dated.cutoff_date < holes.last_day
    where {{ days_between('dated.first_day', 'dated.cutoff_date') }} >= dated.period_days / 2
    group by dated.cutoff_index, dated.cutoff_date, dated.window_days, dated.as_of
)

select
    cutoff_index,
    cutoff_date,
    observed_days,
    coalesce(
        cutoff_index = min(case when observed_days >= window_days then cutoff_index end) over (),
        false
    ) as is_backtest
from observed

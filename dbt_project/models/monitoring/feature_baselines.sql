with cells as (
    select * from {{ ref('churn', 'feature_sample') }}
    where {{ is_training() }}
),

-- Fifths, except that equal values go together, to the fifth that holds their middle.
ranked as (
    select
        *,
        case
            when value is not null then floor(5 * (
                count(value) over (partition by feature order by value)
                - count(value) over (partition by feature, value) / 2
            ) / count(value) over whole)
        end as fifth,
        count(*) over whole as sample_size
    from cells
    window whole as (partition by feature)
),

bins as (
    select
        feature,
        level,
        fifth,
        max(value) as highest,
        sample_size,
        count(*) / sample_size as share
    from ranked
    group by feature, level, fifth, sample_size
)

select
    feature,
    level,
    case when fifth is not null then lag(highest, 1, -1e300) over upward end as above,
    case when fifth = max(fifth) over (partition by feature) then 1e300 else highest end as up_to,
    share,
    sample_size
from bins
window upward as (partition by feature, fifth is null order by fifth)
{{ or_as_stored() }}

with cells as (
    select * from {{ ref('feature_sample') }}
),

-- Tenths, except that equal values stay together.
ranked as (
    select
        *,
        case
            when value is not null
                then ceil(10 * count(value) over (partition by feature order by value) / count(value) over whole)
        end as tenth,
        count(*) over whole as sample_size
    from cells
    window whole as (partition by feature)
),

bins as (
    select
        feature,
        level,
        tenth,
        max(value) as highest,
        sample_size,
        count(*) / sample_size as share
    from ranked
    group by feature, level, tenth, sample_size
)

select
    feature,
    level,
    case when tenth is not null then lag(highest, 1, -1e300) over upward end as above,
    case when tenth = 10 then 1e300 else highest end as up_to,
    share,
    sample_size
from bins
window upward as (partition by feature, tenth is null order by tenth)

-- How well one column alone separates those who churned from those who stayed.
with labelled as (
    select {{ column }} as value, is_churned from customer_rows
    where problem is null and is_churned is not null
),

by_value as (
    select
        {% if presence_only %}if(value is null, null, true){% else %}value{% endif %} as value,
        count(*) as customers,
        count(*) filter (is_churned) as churners
    from labelled
    group by all
),

binned as (
    select
        *,
        case
            when value is null then 'missing'
            {%- if is_number and not presence_only %}
            -- Forty bins of like size; a value that many share is a bin by itself.
            when customers < sum(customers) over () / 40 then
                concat('bin ', (40 * sum(customers) over (order by value) / sum(customers) over ())::int)
            {%- else %}
            when customers < 5 then 'rare'
            {%- endif %}
            else concat('value ', value)
        end as bin
    from by_value
),

bins as (
    select
        bin,
        sum(churners) as churners,
        sum(customers - churners) as stayers,
        sum(churners) / sum(customers) as rate
    from binned
    group by bin
),

ranked as (
    select *, sum(stayers) over (order by rate, bin) - stayers / 2 as stayers_below from bins
),

presence as (
    select sum(churners) as churners, sum(stayers) as stayers from bins group by bin = 'missing'
)

select
    sum(churners * stayers_below) / (sum(churners) * sum(stayers)) as auc,
    sum(if(rate >= 0.99 and churners >= 10, churners, 0)) / sum(churners) as churners_given_away,
    (
        select sum(if(stayers <= 0.01 * churners and churners >= 10, churners, 0)) / sum(churners)
        from presence
    ) as churners_given_away_by_presence
from ranked

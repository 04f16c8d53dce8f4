with purchases as (
    select * from {{ ref('churn', 'purchase_history') }}
),

totals as (
    select
        snapshot_id,
        min(days_ago) as recency_days,
        count(case when days_ago < 90 then 1 end) as last_quarter,
        count(case when days_ago between 90 and 179 then 1 end) as prior_quarter,
        sum(case when days_ago < 90 then spend else 0 * spend end) as last_spend,
        sum(case when days_ago between 90 and 179 then spend else 0 * spend end) as prior_spend,
        {%- for half_life in (30, 120, 365) %}
        sum(exp(-ln(2) * days_ago / {{ half_life }})) as decayed_purchases_{{ half_life }}d,
        {%- endfor %}
        sum(exp(-ln(2) * days_ago / 120) * spend) as decayed_spend_120d,
        count(days_since_previous) as gaps,
        sum(days_since_previous) as gap_sum,
        sum(days_since_previous * days_since_previous) as gap_squares,
        max(days_since_previous) as longest_gap_days,
        min_by(days_since_previous, days_ago) as last_gap_days,
        -- The coming half year, as it was a whole number of years ago.
        count(case when days_ago % 365 >= 185 then 1 end) as same_season_purchases,
        array_agg(days_ago) filter (where days_ago between 100 and 1900) as earlier_purchase_days
    from purchases
    group by snapshot_id
)

select
    snapshot_id,
    last_quarter / (prior_quarter + 1) as purchase_trend,
    cast(last_spend as double) / (prior_spend + 1) as spend_trend,
    decayed_purchases_30d,
    decayed_purchases_120d,
    decayed_purchases_365d,
    decayed_spend_120d,
    gap_sum / gaps as mean_gap_days,
    last_gap_days,
    longest_gap_days,
    -- From whole-number sums, which no order of addition can change.
    case when gaps > 1 then sqrt(gaps * gap_squares - gap_sum * gap_sum) / gap_sum end
        as gap_variation,
    recency_days * gaps / gap_sum as overdue_ratio,
    same_season_purchases,
    earlier_purchase_days
from totals

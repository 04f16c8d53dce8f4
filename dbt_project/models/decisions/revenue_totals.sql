select
    sum(scores.expected_revenue_window) as revenue,
    sum(scores.revenue_variance) / nullif(power(sum(scores.expected_revenue_window), 2), 0)
        as luck_variance,
    power(avg(scores.revenue_error), 2) as level_variance
from {{ ref('churn', 'scores') }} as scores
where scores.churn_probability is not null

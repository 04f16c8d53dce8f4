with categories as (
    select
        snapshot_id,
        count(*) as lines
    from {{ ref('churn', 'line_history') }}
    where is_purchase and category is not null and days_ago < 365
    group by snapshot_id, category
)

select
    snapshot_id,
    count(*) as category_diversity,
    round(log2(sum(lines)) - sum(lines * log2(lines)) / sum(lines), 6) as category_entropy
from categories
group by snapshot_id

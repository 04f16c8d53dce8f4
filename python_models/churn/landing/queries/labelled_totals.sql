select
    count(distinct customer_id) as customers,
    count(*) filter (is_churned) as churned,
    count(*) filter (not is_churned) as stayed,
    count(*) filter (is_churned is null) as unlabelled,
    (select list(header order by header) from landed.attributes where is_feature) as features
from landed.outcomes

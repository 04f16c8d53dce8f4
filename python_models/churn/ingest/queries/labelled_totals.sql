select
    count(distinct customer_id) as customers,
    count(*) filter (where is_churned) as churned,
    count(*) filter (where not is_churned) as stayed,
    count(*) filter (where is_churned is null) as unlabelled,
    (select list(header order by header) from landed.attributes where is_feature) as features
from landed.outcomes

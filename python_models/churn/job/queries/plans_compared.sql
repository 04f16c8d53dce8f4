select
    recommended_action as action,
    count(*) as customers,
    sum(contact_cost) as cost,
    sum(expected_profit) as expected_profit
from {{ plan }}
where recommended_action is not null
group by all
order by all

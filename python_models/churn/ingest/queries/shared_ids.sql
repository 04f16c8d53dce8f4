-- Of the ids that have an email in both inputs, how many have the same one.
select count(*) as ids, count_if(agrees) as agreeing
from (
    select bool_or(orders.email = customers.email) as agrees
    from people_transactions as orders
    inner join people_customers as customers on orders.given_id = customers.given_id
    where orders.email is not null and customers.email is not null
    group by orders.given_id
)

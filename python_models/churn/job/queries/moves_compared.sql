with moved as (
    select
        customer_id,
        coalesce(published.{{ column }}, {{ otherwise | literal }}) as published,
        coalesce(edited.{{ column }}, {{ otherwise | literal }}) as edited,
        coalesce(published.revenue_at_risk, edited.revenue_at_risk) as stake
    from {{ published }} as published
    full join {{ edited }} as edited using (customer_id)
)

select
    published,
    edited,
    count(*) as customers,
    list(customer_id order by stake desc nulls last, customer_id)[:3] as largest
from moved
where published != edited
group by all
order by customers desc, published, edited

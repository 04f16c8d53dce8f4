with offers as (
    select name, best, true as is_own from joined_names
    {%- for near, far in [('name', 'other'), ('other', 'name')] %}
    union all
    select links.{{ near }}, joined_names.best, false
    from links
    inner join joined_names on links.{{ far }} = joined_names.name
    where not links.is_shared
    {%- endfor %}
)

select
    name,
    max(offers.best) as best,
    max(offers.best) > max(if(is_own, offers.best, null)) as has_changed
from offers
group by name

-- The opt-outs that stand. One is lifted by a consent given on a later day, or once the column
-- that gave it says otherwise. A yes that another file had all along lifts nothing, and so the
-- whole export's cannot lift what a subset said.
with said as (
    select consents.*, people.customer_id, people.name_hash
    from {{ consents }} as consents
    inner join people_names as people on consents.name = people.name
),

yeses as (
    select
        customer_id,
        source,
        bool_or(is_given) as is_given,
        min(first_on) as first_on,
        max(last_on) as last_on,
        count(distinct file_number) as files
    from said
    where not is_opt_out
    group by customer_id, source
),

earlier as (
    select md5(name) as name_hash, 'any' as source, date '{{ seen_on }}' as said_on, 0 as yes_files
    from carried_over
    {%- if stored %}
    union all
    select name_hash, source, said_on, yes_files from {{ stored }}
    {%- endif %}
),

noes as (
    select
        said.name_hash, said.customer_id, {{ "'subset'" if is_subset else 'said.source' }} as source,
        said.last_on as said_on,
        coalesce(yeses.files, 0) as yes_files, true as is_todays
    from said
    left join yeses on said.customer_id = yeses.customer_id and said.source = yeses.source
    where said.is_opt_out
    union all
    select earlier.name_hash, people.customer_id, source, said_on, yes_files, false
    from earlier
    left join people_names as people on earlier.name_hash = people.name_hash
    {%- if not is_subset %}
    -- Once the whole export has it, its column decides.
    anti join said
        on earlier.source = 'subset' and people.customer_id = said.customer_id and said.is_opt_out
    {%- endif %}
)

select
    name_hash, customer_id, source, yes_files,
    coalesce(said_on, date '{{ seen_on }}') as said_on
from noes
anti join yeses
    on noes.customer_id = yeses.customer_id
    and (noes.is_todays or ({{ is_latest }} and noes.said_on <= date '{{ seen_on }}'))
    and (
        (yeses.is_given and yeses.last_on > noes.said_on)
        or (yeses.is_given and noes.source = 'any' and yeses.source like 'customers:%')
        or (yeses.source = noes.source and yeses.source like 'customers:%' and yeses.last_on > noes.said_on)
        or (
            yeses.source = noes.source
            and not noes.is_todays
            and yeses.files > noes.yes_files
            and coalesce(yeses.first_on <= noes.said_on and yeses.last_on >= noes.said_on, true)
        )
    )

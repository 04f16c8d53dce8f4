with listed as (
    select
        {{ name }} as campaign,
        run.as_of as started_on,
        run.as_of + run.window_days as ends_on,
        cast(contacts.customer_id as varchar) as customer_id,
        coalesce(contacts.recommended_action, 'Contact') as action,
        contacts.churn_probability,
        contacts.customer_value,
        actions.cost,
        md5(concat('{{ seed }}:', {{ name }}, ':', contacts.customer_id)) as draw
    from contact_list as contacts
    cross join run_summary as run
    left join action_summary as actions on contacts.recommended_action = actions.action
),

free as (
    select * from listed
    anti join {{ members }} as others
        on listed.customer_id = others.customer_id
        and others.ends_on > listed.started_on
        and others.started_on < listed.ends_on
    {%- if opt_outs %}
    anti join {{ opt_outs }} as opt_outs on md5(listed.customer_id) = opt_outs.name_hash
    {%- endif %}
)

select
    campaign, started_on, ends_on, customer_id, action,
    row_number() over (partition by action order by draw)
    <= greatest(1, round({{ holdout }} * count(*) over (partition by action))) as is_control,
    churn_probability, customer_value, cost
from free

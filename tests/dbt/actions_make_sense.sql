{% set place = place_of('interventions', 'actions_table') %}

with problems as (
    select
        '{{ place }}: `' || coalesce(action, '') || '` needs ' || case
            when coalesce(action, '') = '' or count(*) over (partition by action) > 1
                then 'a name of its own.'
            when
                not coalesce(cost between 0 and 1e12, false)
                then 'a cost of 0 or more, such as 2.50.'
            when
                not coalesce(save_rate between 0 and 1, false)
                then 'a save_rate such as 0.4 or 40%.'
            when capacity < 0 then 'a capacity that is a whole number, or blank for no limit.'
        end as problem
    from {{ ref('churn', 'assumed_actions') }}
    union all
    select '{{ place }} has no action. Add one.' as problem
    from {{ ref('churn', 'settings') }}
    where not exists (select 1 from {{ ref('churn', 'assumed_actions') }})
)

select problem from problems
where {{ fail_on('problem') }}

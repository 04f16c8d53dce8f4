{% set place = place_of('risk_tiers', 'tiers_table') %}

with tiers as (
    select
        *,
        lag(upper_bound, 1, 0) over upward as previous_end,
        lag(excluded_bound) over upward as previous_excluded,
        count(*) over (partition by risk_tier) as namesakes
    from {{ ref('churn', 'tiers') }}
    window upward as (order by lower_bound, upper_bound)
),

problems as (
    select
        '{{ place }}: tier `' || coalesce(risk_tier, '') || '` ' || case
            when
                coalesce(risk_tier, '') in ('', 'Churned', 'Grace', 'Notice', 'Unscored')
                or namesakes > 1
                then 'needs a name of its own. Rename it.'
            when
                not coalesce(
                    lower_bound >= 0 and lower_bound < upper_bound and upper_bound <= 1, false
                )
                then 'needs a lower_bound below its upper_bound, both from 0 to 1. Correct them.'
            when excluded_bound is null then 'needs `lower` or `upper` under includes. Choose one.'
            when lower_bound > previous_end
                then concat('leaves a gap from ', previous_end, ' to ', lower_bound, '. Close it.')
            when lower_bound < previous_end
                then
                    concat(
                        'overlaps another from ',
                        lower_bound,
                        ' to ',
                        previous_end,
                        '. Move a bound.'
                    )
            when (excluded_bound = lower_bound) = (previous_excluded = lower_bound)
                then
                    concat(
                        'and the one below disagree on who has ',
                        lower_bound,
                        '. Give them the same includes.'
                    )
            when tier_rank = 1 and upper_bound < 1
                then concat('leaves a gap from ', upper_bound, ' to 1. Close it.')
        end as problem
    from tiers
    union all
    select
        concat(
            'Setting `tier_scheme` is ',
            tier_scheme,
            ', which is not in {{ place }}. Use one of: ',
            (
                select {{ joined('distinct seed.scheme', ', ', 'seed.scheme') }}
                from ({{ tier_schemes() }}) as seed
            ),
            '.'
        ) as problem
    from {{ ref('churn', 'settings') }}
    where not exists (select 1 from tiers)
)

select problem from problems
where {{ fail_on('problem') }}

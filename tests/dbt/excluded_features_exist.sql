with excluded as (
    select {{ each_item(name='excluded_features') }} from {{ ref('churn', 'settings') }}
),

problems as (
    select
        concat(
            'Setting `excluded_features` names `', excluded.name,
            '`, which is no feature or feature model. The model feature_catalog lists them.'
        ) as problem
    from excluded
    where not exists (
        select 1 from {{ ref('churn', 'feature_catalog') }} as catalog
        where excluded.name in (catalog.feature, catalog.model_name)
    )
)

select problem from problems
where {{ fail_on('problem') }}

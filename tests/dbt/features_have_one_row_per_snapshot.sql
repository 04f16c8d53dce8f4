with problems as (
    {%- for package, name in all_feature_models() %}
    select
        case
            when count(*) > count(distinct snapshot_id)
                then '{{ name }} has several rows for one snapshot. Group it by snapshot_id.'
        end as problem
    from {{ ref(package, name) }}
    {{ 'union all' if not loop.last }}
    {%- endfor %}
)

select problem from problems
where {{ fail_on('problem') }}

with outcomes as (
    select * from {{ ref('churn', 'training_set') }}
    where is_active and split is not null and coalesce(untreated_weight, 1) > 0
),

levels as (
    {%- for column in feature_columns() if column.kind != 'list' %}
    {%- set cell = adapter.quote(column.name) %}
    select
        {{ quoted(column.name) }} as feature,
        {{ column.kind != 'number' }} as is_category,
        {% if column.kind == 'category' -%}
        {{ cell }}
        {%- elif column.kind == 'flag' -%}
        case {{ cell }} when 1 then 'yes' when 0 then 'no' end
        {%- else -%}
        case when {{ cell }} is not null then 'on record' end
        {%- endif %} as level,
        count(*) over () as siblings,
        count(*) as customers,
        sum(if(is_churned, coalesce(untreated_weight, 1), 0))
        / sum(coalesce(untreated_weight, 1)) as churn_rate
    from outcomes
    group by level
    {{ 'union all' if not loop.last }}
    {%- endfor %}
)

select
    levels.feature,
    catalog.label,
    levels.is_category,
    levels.level,
    levels.customers,
    levels.churn_rate
from levels
inner join {{ ref('churn', 'feature_catalog') }} as catalog on levels.feature = catalog.feature
where levels.siblings > 1
{{ or_as_stored() }}

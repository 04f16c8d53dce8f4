{% set nodes = listed_nodes(feature_models(), 'features', 'feature_models.sql') %}

with described (
    position,
    feature,
    sentence,
    kind,
    unit,
    phrase,
    counts_toward,
    is_model_input,
    grows_with_time,
    checksum
) as (
    values
    {%- for column in feature_columns() %}
    {%- set docs = nodes[column.model].columns.get(column.name, {}) %}
    {%- set meta = docs.get('config', {}).get('meta', {}) %}
    (
        {{ loop.index }},
        {{ quoted(column.name) }},
        {{ quoted(docs.get('description', '').split('. ')[0].strip().rstrip('.') or none) }},
        '{{ column.kind }}',
        {{ quoted(meta.get('unit')) }},
        {{ quoted(meta.get('phrase')) }},
        {{ quoted(meta.get('counts_toward')) }},
        {{ meta.get('is_model_input', column.kind != 'list') }},
        {{ meta.get('grows_with_time', false) }},
        -- Of the model's SQL without its comments and spacing
        '{{ local_md5(modules.re.sub('--.*|\\s', '', nodes[column.model].raw_code)) }}'
    ){{ ',' if not loop.last }}
    {%- endfor %}
),

worded as (
    select
        described.*,
        coalesce(
            described.sentence, replace(coalesce(attributes.header, described.feature), '_', ' ')
        )
            as words
    from described
    left join {{ source('landed', 'attributes') }} as attributes
        on described.feature = attributes.column_name
)

select
    position,
    feature,
    concat(upper(left(words, 1)), substring(words, 2)) as label,
    kind = 'category' as is_category,
    case when kind = 'flag' then kind else unit end as unit,
    phrase,
    counts_toward,
    is_model_input,
    grows_with_time,
    checksum
from worded

{% do require_listed(all_feature_models() | map('last') | list, 'features', 'feature_models.sql') %}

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
    checksum,
    upstream_checksum,
    model_name
) as (
    values (
        {%- set upstream = {} %}
        {%- for column in feature_columns() %}
        {%- set node = feature_node(column.package, column.model) %}
        {%- if loop.changed(column.alias) %}
        {%- do upstream.update(checksum=upstream_checksum(node)) %}
        {%- endif %}
        {%- set docs = node.columns.get(column.name, {}) %}
        {%- set meta = docs.get('config', {}).get('meta') or docs.get('meta', {}) %}
        {%- set topic = modules.re.sub(
            '(_mean_value|_value)?_in_last_.0_days$', '_in_last_90_days', column.name
        ) %}
        {%- set topic = topic if topic != column.name else none %}
        {{ loop.index }},
        {{ quoted(column.name) }},
        {{ quoted(docs.get('description', '').split('. ')[0].strip().rstrip('.') or none) }},
        '{{ column.kind }}',
        {{ quoted(meta.get('unit')) }},
        {{ quoted(meta.get('phrase')) }},
        {{ quoted(meta.get('counts_toward') or topic) }},
        {{ meta.get('is_model_input', column.kind != 'list') }},
        {{ meta.get('grows_with_time', false) }},
        '{{ local_md5(bare(node.raw_code)) }}',
        '{{ upstream.checksum }}',
        {{ quoted(column.model) }}{{ '), (' if not loop.last }}
        {%- endfor %}
    )
),

worded as (
    select
        described.*,
        coalesce(
            described.sentence,
            replace(coalesce(attributes.header, described.feature), '_', ' ')
            || if(
                attributes.input = 'transactions' and not settings.is_subscriptions,
                ' of the last purchase', ''
            )
        ) as words,
        array_contains(settings.excluded_features, described.feature)
        or array_contains(settings.excluded_features, described.model_name)
        or (described.model_name = 'subscription_features' and not settings.is_subscriptions)
            as is_excluded
    from described
    cross join {{ ref('churn', 'settings') }} as settings
    left join {{ ref('churn', 'stg_attribute_columns') }} as attributes
        on described.feature = case attributes.input
            when 'customers' then attributes.column_name
            when 'transactions'
                then 'latest_' || regexp_replace(attributes.column_name, '^attr_', '')
        end
)

select
    position,
    feature,
    concat(upper(left(words, 1)), substring(words, 2)) as label,
    kind = 'category' as is_category,
    case when kind = 'flag' then kind else unit end as unit,
    phrase,
    counts_toward,
    is_model_input and not is_excluded as is_model_input,
    grows_with_time,
    checksum,
    upstream_checksum,
    model_name
from worded

{# Everything that is published. Add your own marts here. #}
{% macro marts() %}
    {{ return([
        'customer_risk', 'customer_scores', 'purchase_chances', 'customer_features',
        'customer_attributes', 'risk_tier_summary', 'contact_list', 'action_summary', 'run_summary',
        'logistic_level', 'logistic_contributions', 'logistic_scores', 'data_account',
        'set_aside_rows', 'segment_risk', 'customer_segments', 'customer_effects', 'trial_list',
        'run_history', 'customer_risk_history', 'tier_moves', 'track_record', 'feature_drift',
        'model_health', 'campaign_results', 'save_rates', 'segment_effects', 'uplift_curve',
        'mrr_movements', 'renewals_due', 'customer_stories', 'revenue_forecast',
    ] + model_marts()) }}
{% endmacro %}

{# Those that describe the model. They are stored with the model, and scoring publishes them again. #}
{% macro model_marts() %}
    {{ return([
        'model_card', 'leaderboard', 'backtest_deciles', 'backtest_curves', 'value_backtest',
        'return_backtest', 'profit_curve', 'profit_strategies', 'feature_importance',
        'partial_dependence', 'tree_rules', 'tree_depth_curve', 'logistic_coefficients',
        'logistic_penalties', 'hazard_ratios', 'survival_curves', 'cohort_retention',
        'window_options', 'churn_by_category',
    ]) }}
{% endmacro %}

{# Ends a query that has no rows when scoring: the rows that were stored with the model follow. #}
{% macro or_as_stored() -%}
union all
select
    {%- for column in model.columns.values() %}
    cast({{ json_field('content', column.name) }} as {{ column.data_type }}){{ ',' if not loop.last }}
    {%- endfor %}
from {{ ref('churn', 'stored_model') }}
where table_name = '{{ model.name }}'
{%- endmacro %}

{% macro is_training() -%}
    (select not bool_or(is_scoring) from {{ ref('churn', 'settings') }})
{%- endmacro %}

{# Ids are text inside the project. A mart gives them the type that they have in a host's table. #}
{% macro as_given(customer_id) -%}
    {%- set settings = ref('churn', 'settings') -%}
    {%- set query = 'select id_type from ' ~ settings ~ ' where id_type is not null' -%}
    {%- for (id_type,) in (rows_if_built(settings, query) if is_in_host() else []) -%}
        try_cast({{ customer_id }} as {{ id_type }})
    {%- else -%}
        {{ customer_id }}
    {%- endfor -%}
{%- endmacro %}

{# What the report shows for a customer: an id that is plainly a code, or else a keyed hash. #}
{% macro reference_of(customer_id) -%}
    {%- set plainly_a_code = '^(([A-Z]{1,3}[-_]?)?[0-9]{1,8}|cus_[A-Za-z0-9]+|[0-9a-f-]{32,36})$' -%}
    case
        when not settings.has_personal_ids and regexp_extract({{ customer_id }}, '{{ plainly_a_code }}', 0) != ''
            then {{ customer_id }}
        else concat('ref-', left(md5(concat(settings.reference_key, {{ customer_id }})), 10))
    end
{%- endmacro %}

{# A term of the logistic model, from a feature's `number` or `category`. #}
{% macro term_value() -%}
    case kind
        when 'intercept' then 1
        when 'number' then (coalesce(number, median) - mean) / scale
        when 'missing' then cast(number is null and category is null as integer)
        when 'level' then cast(coalesce(category = level, false) as integer)
    end
{%- endmacro %}

{# The columns of a list of people, for rows that have those of `customer_risk`. #}
{% macro as_list(rows) -%}
select
    cast(row_number() over (
        order by listed.expected_profit desc, listed.churn_probability desc, listed.id asc
    ) as bigint) as contact_rank,
    listed.customer_id,
    coalesce(contacts.email, case when listed.id like '%@%' then listed.id end) as email,
    contacts.name,
    listed.recommended_action,
    listed.expected_profit,
    listed.churn_probability,
    listed.risk_tier,
    listed.customer_value,
    listed.reasons_raise_risk,
    if(listed.is_for_value, concat(
        'worth ', {{ in_thousands('listed.customer_value') }}, coalesce(' ' || settings.currency, ''),
        if(listed.churn_probability is null, ' if won back', ' if kept, although at less risk than most')
    ), listed.reason_1) as reason_1,
    if(listed.is_for_value, listed.reason_1, listed.reason_2) as reason_2,
    if(listed.is_for_value, listed.reason_2, listed.reason_3) as reason_3,
    {{ reference_of('listed.id') }} as reference
from (
    select
        *,
        cast(customer_id as string) as id,
        -- Reasons why risk is low, or why they left, do not say why someone is listed.
        (not reasons_raise_risk or churn_probability is null) and customer_value is not null
            as is_for_value
    from {{ rows }}
) as listed
cross join {{ ref('churn', 'settings') }} as settings
left join {{ ref('churn', 'stg_contacts') }} as contacts on listed.id = contacts.customer_id
{%- endmacro %}

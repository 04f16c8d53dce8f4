{# Every model in models/features/ with one row per snapshot. Add yours here. #}
{% macro feature_models() %}
    {{ return([
        'rfm_features',
        'rfm_segments',
        'rhythm_features',
        'basket_features',
        'category_features',
        'engagement_features',
        'subscription_features',
        'event_features',
        'attribute_features',
        'segment_features',
    ]) }}
{% endmacro %}

{# Those, and the models that the setting of the same name adds, as package and name. #}
{% macro all_feature_models() %}
    {% set added, found = var('feature_models', none) or [], [] %}
    {% for name in feature_models() %}{% do found.append(('churn', name)) %}{% endfor %}
    {% for name in ([added] if added is string else added) if (project_name, name) not in found %}
        {% do refuse('Setting `feature_models` takes plain names, without ref().') if '(' in name %}
        {% do found.append((project_name, name)) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{# Every feature column with its model and its kind: number, flag, category or list. #}
{% macro feature_columns() %}
    {% set models, relations, found = all_feature_models(), [], {} %}
    {% for package, name in models %}{% do relations.append(ref(package, name)) %}{% endfor %}
    {% for place, column, type in (columns_of(relations) if execute else []) if column != 'snapshot_id' %}
        {% set (package, name), type = models[place | int], type | upper %}
        {% if column in found %}
            {{ refuse("Feature `" ~ column ~ "` is in both " ~ found[column].model
                ~ " and " ~ name ~ ". Rename one.") }}
        {% elif type.startswith(('DATE', 'TIME', 'INTERVAL')) %}
            {{ refuse("Feature `" ~ column ~ "` in " ~ name ~ " is a " ~ type
                ~ ". Make it a number, such as days ago.") }}
        {% endif %}
        {% set kind = 'list' if type.endswith('[]') or type.startswith('ARRAY')
            else 'flag' if type == 'BOOLEAN'
            else 'category' if type.startswith(('VARCHAR', 'STRING', 'ENUM'))
            else 'number' %}
        {% do found.update({column: {
            'name': column, 'kind': kind, 'model': name, 'package': package,
            'alias': 'model_' ~ (place | int + 1)
        }}) %}
    {% endfor %}
    {{ return(found.values() | list) }}
{% endmacro %}

{# The cell of `rows` in the column that `name` names, if it is of that kind: number or category. #}
{% macro feature_cell(name, rows, kind) -%}
    case {{ name }}
        {%- for column in feature_columns() if column.kind.replace('flag', 'number') == kind %}
        when {{ quoted(column.name) }}
            then cast({{ rows }}.{{ adapter.quote(column.name) }} as {{ 'double' if kind == 'number' else 'string' }})
        {%- endfor %}
        when null then null
    end
{%- endmacro %}

{# These snapshots with all their features. #}
{% macro features_of(snapshots) -%}
select
    {%- for column in feature_columns() %}
    {{ as_model_input(column) }} as {{ adapter.quote(column.name) }},
    {%- endfor %}
    snapshots.*
from {{ snapshots }} as snapshots
{%- for package, name in all_feature_models() %}
left join {{ ref(package, name) }} as model_{{ loop.index }}
    on snapshots.snapshot_id = model_{{ loop.index }}.snapshot_id
{%- endfor %}
{%- endmacro %}

{# A feature column as models take it: a finite 32-bit number, a text or a list. #}
{% macro as_model_input(column) -%}
    {%- set cell = column.alias ~ '.' ~ adapter.quote(column.name) -%}
    {%- if column.kind == 'number' -%}
        case when abs({{ cell }}) < 1e38 then cast(cast({{ cell }} as double) as float) end
    {%- elif column.kind == 'list' -%}
        {{ cell }}
    {%- else -%}
        cast({{ cell }} as {{ 'float' if column.kind == 'flag' else 'string' }})
    {%- endif -%}
{%- endmacro %}

{# dbt cannot list a project's vars. These are the ones that Python reads. #}
{% macro setting_names() %}
    {{ return([
        'transactions', 'customers', 'events', 'id_map', 'fixed_attributes', 'demo_customers',
        'table', 'columns', 'date_order', 'decimal_mark', 'encoding', 'currency_rates',
        'max_unreadable_share', 'statuses', 'row_types', 'discount_unit', 'repeated_rows',
        'join_by_email', 'not_customers', 'imported_days', 'as_of', 'label', 'churned_value',
        'duration', 'snapshot_date', 'seed', 'window_days', 'horizons', 'train', 'allow_subset',
        'is_replayed', 'real_customers', 'ordinary_days', 'allow_fewer_customers',
        'excluded_features', 'trust_backtest', 'tier_scheme', 'margin_rate', 'customer_value',
        'budget', 'contact_cost', 'save_rate', 'class_weights', 'max_cutoffs', 'training_rows',
        'backtest_rows', 'challenger_rows', 'survival_rows', 'hazard', 'xgboost', 'forest', 'tree',
        'memory_limit', 'query', 'write_to', 'action_scheme', 'currency', 'treatment', 'control',
        'kind', 'grace_days',
    ]) }}
{% endmacro %}

{# The vars of this command, as typed: var() would take `{{` in a file's name for Jinja. #}
{% macro command_settings() %}
    {% set typed = invocation_args_dict.get('vars') or {} %}
    {% set of_selector = {'score': {'train': false}, 'audit': {'audit': true}} %}
    {% set given = of_selector.get(invocation_args_dict.get('selector'), {}) %}
    {#- `churn` passes the files here. Read while parsing, it would make dbt parse again. #}
    {% do given.update(fromjson(env_var('CHURN_COMMAND', '{}')) if execute else {}) %}
    {% for name in (typed.churn if typed.get('churn') is mapping else [])
        if name.endswith('_table') or name == 'feature_models' %}
        {{ churn.refuse('dbt does not see `' ~ name ~ '` under `churn:` in --vars. Give it at the top.') }}
    {% endfor %}
    {% for name, value in typed.items() %}
        {% do given.update(value if name == 'churn' and value is mapping else {name: value}) %}
    {% endfor %}
    {{ return(given) }}
{% endmacro %}

{# The vars of dbt_project.yml, less those that the command hides. #}
{% macro project_settings() %}
    {% set hidden, values = churn.command_settings(), {} %}
    {% for name in churn.setting_names() + ['out'] if name not in hidden %}
        {% do values.update({name: var(name, none)}) %}
    {% endfor %}
    {{ return(values) }}
{% endmacro %}

{# dbt writes every var into the compiled SQL, and settings are published. #}
{% macro require_no_password(settings) %}
    {% for name in ('transactions', 'customers', 'events', 'id_map', 'write_to') %}
        {% if modules.re.search('(?i)://([^:/\\s]*:(?!\\d+/[^@]*\\?\\w+=)\\S*@|\\S*[?&](\\w*password|passwd|pwd)=)', settings.get(name) | string) %}
            {{ churn.refuse('Setting `' ~ name ~ '` holds a password, which dbt would store. Take it '
                ~ 'out of the URL, and put it in the environment, as '
                ~ ('CHURN_WRITE_TO_PASSWORD.' if name == 'write_to' else 'CHURN_PASSWORD.')) }}
        {% endif %}
    {% endfor %}
{% endmacro %}

{# Models read their settings from `landing`. A build that leaves it out must not ignore an edit. #}
{% macro require_current_settings() %}
    {% set readers = [] %}
    {% for id in (selected_resources if execute else []) if id.startswith('model.churn.') %}
        {% do readers.append(id) if not id.startswith(('model.churn.given_', 'model.churn.audit_request')) %}
    {% endfor %}
    {% if readers and 'model.churn.given_settings' not in selected_resources %}
        {% set node = graph.nodes['model.churn.given_settings' if 'model.churn.landing' in readers else 'model.churn.landing'] %}
        {% set built = api.Relation.create(node.database, node.schema, node.alias) %}
        {% for (text,) in churn.rows_if_built(built, 'select vars from ' ~ built) %}
            {% set used, changed = fromyaml(text), [] %}
            {% for name, value in churn.project_settings().items() %}
                {% do changed.append(name) if value != used.project.get(name, value) %}
            {% endfor %}
            {% for name, value in churn.command_settings().items() if name in churn.setting_names() %}
                {% set in_use = used.get('settings', used.project).get(name) %}
                {% do changed.append(name) if value not in (used.command.get(name, in_use), in_use) %}
            {% endfor %}
            {% if changed %}
                {{ churn.refuse('Setting `' ~ changed[0] ~ '` has changed, and the selected models '
                    ~ 'would still use its old value. Select `given_settings+`, or everything.') }}
            {% endif %}
        {% endfor %}
    {% endif %}
{% endmacro %}

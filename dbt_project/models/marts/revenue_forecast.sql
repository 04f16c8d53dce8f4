-- depends_on: {{ ref('churn', 'backtest_check') }}

{% set periods = range(13) %}

with settings as (
    select * from {{ ref('churn', 'settings') }}
),

by_period as (
    select
        {%- for period in periods %}
        sum({{ item_at('revenue_by_period', period) }}) as period_{{ period }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ ref('churn', 'scores') }}
),

days_ahead as (
    select {{ each_integer(1, 365) }} as days_ahead
),

days as (
    select
        {{ add_days('settings.as_of', 'days_ahead.days_ahead') }} as day,
        case floor((days_ahead.days_ahead - 1) / settings.period_days)
            {%- for period in periods %}
            when {{ period }} then by_period.period_{{ period }}
            {%- endfor %}
        end / settings.period_days as revenue
    from days_ahead
    cross join settings
    cross join by_period
),

months as (
    select
        cast(date_trunc('month', day) as date) as month,
        count(*) as days,
        sum(revenue) as revenue
    from days
    where revenue is not null
    group by cast(date_trunc('month', day) as date)
)

-- A month has more luck than the window, and a season of its own unless it is paid by contract.
{% set variance -%}
    totals.level_variance + totals.luck_variance * settings.window_days / months.days
    + if(settings.is_subscriptions, 0, power(0.15, 2))
{%- endset %}

select
    months.month,
    months.days,
    {{ with_range('expected_revenue', 'months.revenue', variance) }},
    settings.currency
from months
cross join {{ ref('churn', 'revenue_totals') }} as totals
cross join settings

-- depends_on: {{ ref('churn', 'backtest_check') }}

{% set periods = range(13) %}  {#- those that cover a year #}

with settings as (
    select * from {{ ref('churn', 'settings') }}
),

by_period as (
    select
        {%- for period in periods %}
        sum({{ item_at('revenue_by_period', period) }}) as period_{{ period }},
        {%- endfor %}
        count(revenue_by_period) as customers
    from {{ ref('churn', 'scores') }}
),

days_ahead as (
    select {{ each_integer(1, 365) }} as days_ahead
),

-- A period's revenue falls on its days as the shop's purchases did a year before.
days as (
    select
        days_ahead.days_ahead,
        settings.period_days,
        {{ add_days('settings.as_of', 'days_ahead.days_ahead') }} as day,
        floor((days_ahead.days_ahead - 1) / settings.period_days) as period,
        year_before.purchases
    from days_ahead
    cross join settings
    left join {{ ref('churn', 'shop_days') }} as year_before
        on year_before.days_ago = 365 - days_ahead.days_ahead
),

weighted as (
    select
        *,
        1 + coalesce(purchases, avg(purchases) over (partition by period), 0) as weight
    from days
),

spread as (
    select
        weighted.day,
        weighted.days_ahead,
        case weighted.period
            {%- for period in periods %}
            when {{ period }} then by_period.period_{{ period }}
            {%- endfor %}
        end / weighted.period_days * weighted.weight
        / avg(weighted.weight) over (partition by weighted.period) as revenue
    from weighted
    cross join by_period
    where by_period.customers > 0
),

months as (
    select
        cast(date_trunc('month', day) as date) as month,
        count(*) as days,
        max(days_ahead) as days_ahead,
        sum(revenue) as revenue
    from spread
    where revenue is not null
    group by cast(date_trunc('month', day) as date)
)

-- A month has more luck than the window, and a season of its own unless it is paid by contract.
{% set variance -%}
    totals.level_variance * greatest(1, 2 * months.days_ahead / settings.window_days)
    + totals.luck_variance * settings.window_days / months.days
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

-- One row, for SQL models to join. Python models read `all_settings`.
create or replace table landed.settings as
select
    (facts ->> 'as_of')::date as as_of,
    (facts ->> 'first_day')::date as first_day,
    (facts ->> 'window_days')::integer as window_days,
    (facts ->> 'period_days')::integer as period_days,
    list_sort(list_distinct((facts -> 'horizons')::integer[])) as horizons,
    (facts ->> 'max_cutoffs')::integer as max_cutoffs,
    (facts ->> 'training_rows')::integer as training_rows,
    (facts ->> 'backtest_rows')::integer as backtest_rows,
    (facts ->> 'seed')::integer as seed,
    facts ->> 'tier_scheme' as tier_scheme,
    (facts ->> 'margin_rate')::double as margin_rate,
    (facts ->> 'customer_value')::double as customer_value,
    (facts ->> 'budget')::double as budget,
    (facts ->> 'contact_cost')::double as contact_cost,
    (facts ->> 'save_rate')::double as save_rate,
    json_array_length(facts -> 'transactions') = 0 as is_generated,
    (facts ->> 'label') is not null as is_labelled,
    (facts ->> 'purpose') in ('score', 'subset') as is_scoring,
    (facts ->> 'purpose') = 'subset' as is_subset,
    (facts ->> 'purpose') = 'replay' as is_replayed,
    list_filter([
        if(exists (from landed.account where input = 'customers') and not is_labelled, 'customers', null),
        if(exists (from landed.account where detail similar to '(do_not_contact|accepts_marketing): .*'), 'do_not_contact', null),
        if(exists (from landed.account where input = 'events'), 'events', null),
        {%- for column in ('amount', 'category', 'channel', 'discount') %}
        if(exists (from landed.transactions where {{ column }} is not null), '{{ column }}', null),
        {%- endfor %}
    ], lambda name: name is not null) as inputs,
    (facts ->> 'snapshot_date') is not null as is_split_by_time,
    exists (select 1 from landed.daily_purchases where amounts > 0) as has_amounts,
    facts ->> 'all_settings' as all_settings,
    facts ->> 'memory' as memory
from facts

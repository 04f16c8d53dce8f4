{% from 'billing_interval.sql' import interval_of %}
{% set export_day = "date '" ~ export_day ~ "'" %}
with ended as (
    select
        *,
        coalesce(given_id, email) as customer_id,
        coalesce(status = 'notice', false) or ends_with_period or cancel_at is not null as is_ending,
        case
            when ended_at is not null then ended_at
            when cancel_at is not null then cancel_at
            when status = 'notice' or ends_with_period then coalesce(paid_through, cancelled_at)
            {%- if 'ended_at' in has %}
            when cancelled_at is not null and status is null then greatest(cancelled_at, paid_through)
            {%- endif %}
            when cancelled_at is not null then cancelled_at
            -- A paid-through day ends only what the status says has ended, or a table with no other end.
            when status = 'ended' then paid_through
            {%- if not has.keys() | select('in', ['ended_at', 'cancelled_at', 'status']) | list %}
            else paid_through
            {%- endif %}
        end as ends_on,
        {{ interval_of("date_diff('day', started_at, ends_on)") }} as row_months,
        max(started_at) over (partition by coalesce(given_id, email)) as last_start
    from subscription_rows
),

-- Ends to come are notices if they are few and near. Else they say how long people have paid for.
shape as (
    select
        avg(if(ends_on is null, 0, 1)) filter (where coalesce(ends_on > {{ export_day }}, true))
        < 0.25
        and avg(if(
            date_diff('day', {{ export_day }}, ends_on) <= 31 * greatest(1, coalesce(interval_months, 1)) + 7,
            1, 0
        )) filter (where ends_on > {{ export_day }}) > 0.95 as are_ends_notices,
        -- Else a row's length is how long someone stayed, and says nothing of their bills.
        avg(if(row_months is null, 0, 1)) > 0.8 and count(interval_months) = 0 as are_rows_periods
    from ended
),

termed as (
    select
        ended.*,
        case
            when cancelled_at < ends_on then cancelled_at
            when last_start > {{ export_day }} and last_start >= ends_on then null  -- a planned change
            when ends_on > {{ export_day }} and (is_ending or shape.are_ends_notices) then {{ export_day }}
        end as notice_on,
        coalesce(interval_months, case when shape.are_rows_periods then row_months end) as months,
        case
            when coalesce(customer_id, start_text, end_text, price_text) is null then 'blank'
            when is_ragged then 'more cells than the header'
            when customer_id is null then 'no customer'
            when status = 'never_started' then 'never started'
            when start_text is null and lower(customer_id) like '%total%' then 'a totals row'
            when started_at is null then 'no readable date'
            when end_text is not null and {{ 'ended_at' if 'ended_at' in has else 'cancelled_at' }} is null
                then 'no readable end'
            when status = 'ended' and ends_on is null then 'no end, although they have ended'
            when ends_on < started_at then 'an end before the start'
            when price_text is not null and price is null then 'no readable amount'
            when price < 0 then 'a negative price'
            {%- if has_several_files %}
            when subscription_id is not null and file_number < max(file_number) over (
                partition by customer_id, subscription_id, started_at
            ) then 'also in a later row or file'
            {%- endif %}
            -- Twice, it would double the MRR.
            when (subscription_id is not null or {{ has_several_files }}) and row_number() over (
                partition by customer_id, subscription_id, started_at, plan
                order by file_number desc, ends_on asc nulls last, file_row desc
            ) > 1 then 'also in a later row or file'
        end as problem
    from ended
    cross join shape
)

select
    customer_id,
    started_at as order_date,
    true as is_purchase,
    cast(
        if(is_trial and price is null, 0, price){{ ' / coalesce(months, 1)' if 'mrr' not in has }}
        as decimal(18, 4)
    ) as amount,
    subscription_id as order_id,
    seats as quantity,
    plan as product_id,
    null::varchar as category,
    null::varchar as channel,
    null::decimal(18, 4) as discount,
    null::decimal(18, 4) as undated_refund,
    ends_on,
    notice_on,
    trial_end as trial_ends_on,
    is_trial,
    coalesce(paused_at, case when status = 'paused' then {{ export_day }} end) as paused_on,
    resumed_at as resumes_on,
    months as interval_months,
    {%- for name in carried %}
    {{ name }},
    {%- endfor %}
    problem,
    case problem
        when 'no readable date' then start_text
        when 'no readable end' then end_text
        when 'no readable amount' then price_text
    end as problem_value,
    file_number,
    file_row
from termed

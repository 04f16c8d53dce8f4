-- Rows of a customers file or a labelled table, typed, with the `problem` that keeps them out.
with typed as (
    {% include 'typed_cells.sql' %}
),

judged as (
    select
        *,
        coalesce(given_id, email) as customer_id,
        case
            when is_blank then 'blank'
            when is_ragged then 'more cells than the header'
            when coalesce(given_id, email) is null then 'no customer'
            when lower(given_id) in ('total', 'totals', 'grand total') then 'a total or a caption'
            {%- if is_labelled %}
            when is_bare then 'a total or a caption'
            {%- endif %}
            when date_text is not null and valid_from is null then 'no readable date'
            {%- if is_labelled %}
            when has_dates and valid_from is null then 'no readable date'
            when label_text is not null and is_churned is null then 'no readable label'
            {%- endif %}
        end as problem
    from typed
)

select
    *,
    case problem
        when 'no readable date' then date_text
        {%- if is_labelled %}
        when 'no readable label' then label_text
        {%- endif %}
    end as problem_value
from judged

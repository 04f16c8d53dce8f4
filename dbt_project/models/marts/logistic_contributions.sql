{{ config(materialized='view', meta={'publish_as_view': true}) }}

-- Names are unqualified, so that the view works in the published file too.
with cells as (
    select
        customers.customer_id,
        terms.*,
        {{ feature_cell('terms.feature', 'customers', 'number') }} as number,
        {{ feature_cell('terms.feature', 'customers', 'category') }} as category
    from {{ ref('customer_features').identifier }} as customers
    -- A labelled row is scored by the fit that left its fold out, where there is one.
    inner join {{ ref('logistic_coefficients').identifier }} as terms
        on terms.fold is not distinct from case
            when
                (
                    select count(fits.fold) > 0
                    from {{ ref('logistic_coefficients').identifier }} as fits
                )
                then customers.fold
        end
),

design as (
    select
        *,
        case kind
            when 'intercept' then 1
            when 'number' then (coalesce(number, median) - mean) / scale
            when 'missing' then cast(number is null and category is null as integer)
            when 'level' then cast(coalesce(category = level, false) as integer)
        end as term_value
    from cells
)

select
    customer_id,
    label,
    term_value,
    coefficient,
    term_value * coefficient as log_odds
from design

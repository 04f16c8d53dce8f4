{{ config(
    materialized='view', contract={'enforced': not is_in_host()}, meta={'publish_as_view': true}
) }}

with terms as (
    select * from {{ ref('churn', 'logistic_coefficients') }}
),

customers as (
    select * from {{ ref('churn', 'customer_features') }}
),

cells as (
    select
        customers.customer_id,
        terms.*,
        {{ feature_cell('terms.feature', 'customers', 'number') }} as number,
        {{ feature_cell('terms.feature', 'customers', 'category') }} as category
    from customers
    -- A labelled row is scored by the fit that left its fold out, where there is one.
    inner join terms
        on terms.fold is not distinct from case
            when (select count(fits.fold) > 0 from terms as fits) then customers.fold
        end
),

design as (
    select
        customer_id,
        label,
        {{ term_value() }} as term_value,
        coefficient
    from cells
    union all
    select
        customers.customer_id,
        'Level of the coming window' as label,
        1 as term_value,
        levels.log_odds as coefficient
    from customers
    cross join {{ ref('churn', 'logistic_level') }} as levels
)

select
    *,
    term_value * coefficient as log_odds
from design

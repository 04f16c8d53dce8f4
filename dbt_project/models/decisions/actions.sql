with compared as (
    select
        assumed.action,
        assumed.cost,
        assumed.capacity,
        assumed.save_rate as assumed_save_rate,
        coalesce(measured.members, 0) as customers_measured,
        measured.save_rate as measured_save_rate,
        measured.save_rate_low,
        measured.save_rate_high,
        -- Known well enough: above 0 and to within ten points, or ruling the assumption out.
        coalesce(
            (measured.save_rate_low > 0 and measured.save_rate_high - measured.save_rate_low <= 0.2)
            or assumed.save_rate not between measured.save_rate_low and measured.save_rate_high,
            false
        ) as is_measured
    from {{ ref('churn', 'assumed_actions') }} as assumed
    left join {{ ref('churn', 'save_rate_estimates') }} as measured
        on assumed.action = measured.action and measured.campaign is null
)

select
    *,
    case
        when not is_measured then assumed_save_rate
        when save_rate_low > 0 then measured_save_rate
        else 0
    end as save_rate
from compared

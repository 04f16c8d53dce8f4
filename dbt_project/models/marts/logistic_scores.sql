{{ config(
    materialized='view', contract={'enforced': not is_in_host()}, meta={'publish_as_view': true}
) }}

select
    customer_id,
    sum(log_odds) as log_odds,
    1 / (1 + exp(-sum(log_odds))) as churn_probability
from {{ ref('churn', 'logistic_contributions') }}
group by customer_id

{{ config(materialized='view', meta={'publish_as_view': true}) }}

select
    customer_id,
    sum(log_odds) as log_odds,
    1 / (1 + exp(-sum(log_odds))) as churn_probability
from {{ ref('logistic_contributions').identifier }}
group by customer_id

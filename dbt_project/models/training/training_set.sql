select * {{ but('customer_id') }}  -- noqa: RF02
from {{ ref('features') }} as features
inner join {{ ref('labels') }} using (snapshot_id)
left join {{ ref('campaign_exposure') }} using (snapshot_id)
where features.training_weight is not null or features.backtest_weight is not null

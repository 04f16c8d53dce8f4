select *
from {{ ref('features') }} as features
inner join {{ ref('labels') }} as labels using (snapshot_id)
left join {{ ref('campaign_exposure') }} as exposure using (snapshot_id)
where features.training_weight is not null or features.backtest_weight is not null

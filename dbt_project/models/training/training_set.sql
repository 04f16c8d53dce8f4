select *
from {{ ref('features') }} as features
inner join {{ ref('labels') }} as labels using (snapshot_id)
where features.training_weight is not null or features.backtest_weight is not null

select * from {{ ref('churn', 'feature_catalog') }}
where {{ is_training() }}
{{ or_as_stored() }}

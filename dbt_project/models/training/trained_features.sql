select * from {{ ref('feature_catalog') }}

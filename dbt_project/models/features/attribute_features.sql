select * from {{ ref('attribute_history') }}

{{ config(materialized='view') }}

{% set listed = ref('churn', 'stg_attribute_columns') %}
{% set usable = 'select column_name, is_dated from ' ~ listed ~ ' where is_feature order by 1' %}
{% set attributes = rows_if_built(listed, usable) %}

select
    {%- for column, is_dated in attributes %}
    -- In a dated file, a row with no date may describe today.
    case when profiles.valid_from is not null or {{ not is_dated }} then profiles.{{ column }} end
        as {{ column }},
    {%- endfor %}
    snapshots.snapshot_id
from {{ ref('churn', 'snapshots') }} as snapshots
inner join {{ ref('churn', 'stg_attributes') }} as profiles
    on snapshots.customer_key = profiles.customer_key
where {{ is_valid_on('snapshots.cutoff_date') }}

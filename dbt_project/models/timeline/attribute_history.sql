{{ config(materialized='view') }}

{% set usable = "select column_name, is_dated from " ~ source('landed', 'attributes')
    ~ " where is_feature order by column_name" %}
{% set attributes = run_query(usable).rows if execute else [] %}

select
    {%- for column, is_dated in attributes %}
    -- In a dated file, a row with no date may describe today.
    case when profiles.valid_from is not null or {{ not is_dated }} then profiles.{{ column }} end
        as {{ column }},
    {%- endfor %}
    snapshots.snapshot_id
from {{ ref('snapshots') }} as snapshots
inner join {{ ref('stg_attributes') }} as profiles on snapshots.customer_key = profiles.customer_key
where {{ is_valid_on('snapshots.cutoff_date') }}

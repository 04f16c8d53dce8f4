{{ config(materialized='view') }}

{{ features_of(ref('snapshots')) }}

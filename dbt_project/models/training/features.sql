{{ config(materialized='view') }}

{% do require_only_histories() %}

{{ features_of(ref('churn', 'snapshots')) }}

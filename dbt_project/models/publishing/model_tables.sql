{{ config(materialized='view') }}

{{ relations_of(model_marts() + [
    'scoring_models', 'survival_model', 'trained_features', 'feature_baselines', 'segment_backtest'
]) }}

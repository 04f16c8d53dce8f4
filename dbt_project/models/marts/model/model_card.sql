-- depends_on: {{ source('churn_history', 'models') }}

select
    settings.as_of as trained_on,
    settings.first_day,
    settings.window_days,
    leaderboard.model_name,
    (
        select {{ joined('catalog.feature', ', ', 'catalog.position') }}
        from {{ ref('churn', 'trained_features') }} as catalog
        where catalog.is_model_input
    ) as features,
    (
        select max(cutoffs.cutoff_date) from {{ ref('churn', 'cutoffs') }} as cutoffs
        where cutoffs.is_backtest
    ) as backtest_date,
    leaderboard.roc_auc,
    leaderboard.brier,
    leaderboard.predicted_churn_rate,
    leaderboard.actual_churn_rate,
    settings.all_settings
from {{ ref('churn', 'settings') }} as settings
cross join {{ ref('churn', 'leaderboard') }} as leaderboard
where leaderboard.is_scoring_model and not settings.is_scoring
{{ or_as_stored() }}

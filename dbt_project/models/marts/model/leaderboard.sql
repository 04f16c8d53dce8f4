with models as (
    select
        model_name,
        skipped_reason,
        training_rows,
        model_name = (
            select max(scoring.model_name) from {{ ref('churn', 'scoring_models') }} as scoring
        ) as is_scoring_model
    from {{ ref('churn', 'backtest_models') }}
),

calibration as (
    select
        model_name,
        avg(abs(predicted_churn_rate - actual_churn_rate)) as calibration_error
    from {{ ref('churn', 'backtest_deciles') }}
    group by model_name
)

select
    models.model_name,
    models.is_scoring_model,
    models.skipped_reason,
    models.training_rows,
    metrics.test_customers,
    metrics.roc_auc,
    {#- least() skips a null, so an unknown margin needs its own case. #}
    case
        when
            metrics.roc_auc_margin is not null
            then greatest(0, metrics.roc_auc - metrics.roc_auc_margin)
    end
        as roc_auc_low,
    case
        when
            metrics.roc_auc_margin is not null
            then least(1, metrics.roc_auc + metrics.roc_auc_margin)
    end
        as roc_auc_high,
    case
        when models.is_scoring_model then null
        when metrics.auc_advantage > metrics.auc_advantage_margin then 'better'
        when metrics.auc_advantage < -metrics.auc_advantage_margin then 'worse'
        when metrics.auc_advantage is not null then 'within noise'
    end as against_scoring_model,
    metrics.pr_auc,
    metrics.brier,
    metrics.log_loss,
    calibration.calibration_error,
    metrics.predicted_churn_rate,
    metrics.actual_churn_rate,
    metrics.accuracy,
    metrics.precision,
    metrics.recall,
    metrics.f1
from models
left join {{ ref('churn', 'model_metrics') }} as metrics on models.model_name = metrics.model_name
left join calibration on models.model_name = calibration.model_name
{{ or_as_stored() }}

from churn.dbt_models import backtest_models


def model(dbt, session):
    return backtest_models(
        session,
        dbt.ref("churn", "settings"),
        dbt.ref("churn", "training_set"),
        dbt.ref("churn", "feature_catalog"),
        dbt.ref("churn", "period_outcomes"),
        dbt.ref("churn", "shop_days"),
        dbt.ref("churn", "past_cohorts"),
    )

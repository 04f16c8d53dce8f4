from churn.dbt_models import backtest_scores


def model(dbt, session):
    return backtest_scores(
        session,
        dbt.ref("churn", "settings"),
        dbt.ref("churn", "training_set"),
        dbt.ref("churn", "feature_catalog"),
        dbt.ref("churn", "backtest_models"),
        dbt.ref("churn", "scoring_models"),
    )

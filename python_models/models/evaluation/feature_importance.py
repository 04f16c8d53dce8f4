from churn.dbt_models import feature_importance


def model(dbt, session):
    return feature_importance(
        session,
        dbt.ref("churn", "settings"),
        dbt.ref("churn", "training_set"),
        dbt.ref("churn", "feature_catalog"),
        dbt.ref("churn", "backtest_models"),
        dbt.ref("churn", "scoring_models"),
    )

from churn.dbt_models import partial_dependence


def model(dbt, session):
    return partial_dependence(
        session,
        dbt.ref("churn", "settings"),
        dbt.ref("churn", "training_set"),
        dbt.ref("churn", "feature_catalog"),
        dbt.ref("churn", "backtest_models"),
        dbt.ref("churn", "scoring_models"),
        dbt.ref("churn", "feature_importance"),
    )

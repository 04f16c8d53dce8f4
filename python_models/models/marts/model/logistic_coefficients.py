from churn.dbt_models import logistic_coefficients


def model(dbt, session):
    return logistic_coefficients(
        session,
        dbt.ref("churn", "settings"),
        dbt.ref("churn", "feature_catalog"),
        dbt.ref("churn", "backtest_models"),
        dbt.ref("churn", "scoring_models"),
    )

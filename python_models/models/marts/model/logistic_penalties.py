from churn.dbt_models import logistic_penalties


def model(dbt, session):
    return logistic_penalties(
        session, dbt.ref("churn", "settings"), dbt.ref("churn", "backtest_models")
    )

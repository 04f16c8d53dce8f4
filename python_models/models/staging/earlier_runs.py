from churn.dbt_models import earlier_runs


def model(dbt, session):
    return earlier_runs(session, dbt.ref("churn", "settings"))

from churn.history.runs import risk_history


def model(dbt, session):
    return risk_history(session, dbt.ref("run_history"))

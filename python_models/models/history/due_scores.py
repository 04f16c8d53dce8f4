from churn.history.readings import due_scores


def model(dbt, session):
    return due_scores(session, dbt.ref("run_history"))

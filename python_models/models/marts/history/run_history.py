from churn.history.runs import record_run


def model(dbt, session):
    return record_run(session, dbt.ref("run_scores"), dbt.ref("run_summary"))

from churn.history.readings import track_record


def model(dbt, session):
    return track_record(session, dbt.ref("new_readings"), dbt.ref("run_history"))

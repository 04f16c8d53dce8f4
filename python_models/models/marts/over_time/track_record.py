from churn.dbt_models import track_record


def model(dbt, session):
    return track_record(session, dbt.ref("churn", "settings"), dbt.ref("churn", "new_readings"))

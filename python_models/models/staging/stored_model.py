from churn.dbt_models import stored_model


def model(dbt, session):
    return stored_model(session, dbt.ref("churn", "settings"))

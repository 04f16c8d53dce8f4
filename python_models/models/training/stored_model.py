from churn.history.models import save_model


def model(dbt, session):
    return save_model(session, dbt.ref("model_tables"))

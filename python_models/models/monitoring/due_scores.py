from churn.dbt_models import due_scores


def model(dbt, session):
    return due_scores(session, dbt.ref("churn", "settings"))

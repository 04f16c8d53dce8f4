from churn.publishing.publish import publish


def model(dbt, session):
    return publish(session, dbt.ref("data_dictionary"))

from churn.dbt_models import publish


def model(dbt, session):
    return publish(
        session,
        dbt.ref("churn", "settings"),
        dbt.config.get("meta"),
        dbt.ref("churn", "data_dictionary"),
        dbt.ref("churn", "customer_risk"),
        dbt.ref("churn", "compared_tables"),
        dbt.ref("churn", "recorded"),
    )

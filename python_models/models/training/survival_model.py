from churn.dbt_models import survival_model


def model(dbt, session):
    return survival_model(
        session,
        dbt.ref("churn", "settings"),
        dbt.ref("churn", "training_set"),
        dbt.ref("churn", "feature_catalog"),
    )

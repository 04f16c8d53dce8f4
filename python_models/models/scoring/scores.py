from churn.dbt_models import scores


def model(dbt, session):
    return scores(
        session,
        dbt.ref("churn", "settings"),
        dbt.ref("churn", "features"),
        dbt.ref("churn", "feature_catalog"),
        dbt.ref("churn", "trained_features"),
        dbt.ref("churn", "scoring_models"),
        dbt.ref("churn", "survival_model"),
    )

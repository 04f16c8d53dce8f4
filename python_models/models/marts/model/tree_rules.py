from churn.dbt_models import tree_rules


def model(dbt, session):
    return tree_rules(
        session,
        dbt.ref("churn", "settings"),
        dbt.ref("churn", "training_set"),
        dbt.ref("churn", "feature_catalog"),
    )

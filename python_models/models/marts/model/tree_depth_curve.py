from churn.dbt_models import tree_depth_curve


def model(dbt, session):
    return tree_depth_curve(
        session,
        dbt.ref("churn", "settings"),
        dbt.ref("churn", "training_set"),
        dbt.ref("churn", "feature_catalog"),
    )

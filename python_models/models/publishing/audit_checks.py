from churn.dbt_models import audit_checks


def model(dbt, session):
    return audit_checks(
        session,
        dbt.ref("churn", "settings"),
        dbt.config.get("meta"),
        dbt.ref("churn", "audit_request"),
        dbt.ref("churn", "training_set"),
        dbt.ref("churn", "feature_catalog"),
        dbt.ref("churn", "backtest_models"),
        dbt.ref("churn", "predictions"),
        dbt.ref("churn", "leaderboard"),
        dbt.ref("churn", "published"),
    )

from churn.dbt_models import record


def model(dbt, session):
    return record(
        session,
        dbt.ref("churn", "settings"),
        dbt.config.get("meta"),
        dbt.ref("churn", "model_tables"),
        dbt.ref("churn", "customer_risk_plan"),
        dbt.ref("churn", "run_summary"),
        dbt.ref("churn", "new_readings"),
        dbt.ref("churn", "data_dictionary"),
    )

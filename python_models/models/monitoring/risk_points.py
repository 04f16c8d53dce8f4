from churn.dbt_models import risk_points


def model(dbt, session):
    return risk_points(
        session, dbt.ref("churn", "settings"), dbt.ref("churn", "customer_risk_plan")
    )

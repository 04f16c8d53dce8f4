from churn.dbt_models import land_data


def model(dbt, session):
    return land_data(session, dbt.ref("churn", "given_settings"), dbt.config.get("meta"))

from churn.dbt_models import campaign_members


def model(dbt, session):
    return campaign_members(session, dbt.ref("churn", "settings"))

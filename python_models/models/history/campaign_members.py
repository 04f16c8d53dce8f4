from churn.history.campaigns import members_so_far


def model(dbt, session):
    return members_so_far(session, dbt.source("landed", "settings"))

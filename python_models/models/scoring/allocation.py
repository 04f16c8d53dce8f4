from churn.allocation import allocate
from churn.engine import collect
from churn.learning.data import read_settings


def model(dbt, session):
    budget = read_settings(dbt.source("landed", "settings")).budget
    return allocate(collect(dbt.ref("stake_steps")), collect(dbt.ref("actions")), budget)

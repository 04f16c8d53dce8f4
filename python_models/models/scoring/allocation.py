from churn.allocation import allocate
from churn.learning.data import read_settings


def model(dbt, session):
    stakes = dbt.ref("customer_stakes").filter("stake_rank is not null").select("stake")
    budget = read_settings(dbt.source("landed", "settings")).budget
    return allocate(stakes.to_arrow_table(), dbt.ref("actions").to_arrow_table(), budget)

from churn.learning.data import Training
from churn.learning.training import refit


def model(dbt, session):
    data = Training.read(
        dbt.ref("training_set"),
        dbt.ref("feature_catalog"),
        dbt.source("landed", "settings"),
        dbt.ref("period_outcomes"),
        dbt.ref("shop_days"),
    )
    return refit(data, dbt.ref("backtest_models"))

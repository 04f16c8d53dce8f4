from churn.inspection.drivers import permutation_importance
from churn.learning.data import Training
from churn.learning.training import backtested


def model(dbt, session):
    test = dbt.ref("training_set").filter("split = 'test'")
    data = Training.read(test, dbt.ref("feature_catalog"), dbt.source("landed", "settings"))
    return permutation_importance(data, backtested(dbt.ref("backtest_models")))

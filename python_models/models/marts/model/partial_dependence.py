from churn.inspection.drivers import partial_dependence
from churn.learning.data import Training
from churn.learning.training import backtested


def model(dbt, session):
    test = dbt.ref("training_set").filter("split = 'test'")
    data = Training.read(test, dbt.ref("feature_catalog"), dbt.source("landed", "settings"))
    return partial_dependence(
        data, backtested(dbt.ref("backtest_models")), dbt.ref("feature_importance")
    )

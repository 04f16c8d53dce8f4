from churn.learning.data import Training
from churn.learning.scoring import score_backtest
from churn.learning.training import backtested


def model(dbt, session):
    unseen = dbt.ref("training_set").filter("split in ('validation', 'test')")
    data = Training.read(unseen, dbt.ref("feature_catalog"), dbt.source("landed", "settings"))
    return score_backtest(data, backtested(dbt.ref("backtest_models")))

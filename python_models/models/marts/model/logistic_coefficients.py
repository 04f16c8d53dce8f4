from churn.inspection.coefficients import logistic_fits, term_table
from churn.learning.data import read_features
from churn.learning.training import backtested, refitted


def model(dbt, session):
    fits = logistic_fits(
        refitted(dbt.ref("scoring_models")),
        backtested(dbt.ref("backtest_models"), "logistic_regression"),
    )
    return term_table(fits, read_features(dbt.ref("feature_catalog")))

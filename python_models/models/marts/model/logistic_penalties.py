from churn.inspection.coefficients import penalty_table
from churn.learning.training import backtested


def model(dbt, session):
    return penalty_table(backtested(dbt.ref("backtest_models"), "logistic_regression"))

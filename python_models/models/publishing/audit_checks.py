from churn.engine import collect
from churn.inspection.audit import audit
from churn.learning.data import Training
from churn.learning.training import backtested
from churn.publishing.publish import publish_audit, require_a_build


def model(dbt, session):
    require_a_build(session)
    data = Training.read(
        dbt.source("last_build", "training_set"),
        dbt.source("last_build", "feature_catalog"),
        dbt.source("landed", "settings"),
    )
    checks = audit(
        data,
        backtested(dbt.source("last_build", "backtest_models"), "logistic_regression"),
        collect(dbt.source("last_build", "predictions").filter("split = 'test' and is_active")),
        collect(dbt.source("last_build", "leaderboard")),
    )
    return publish_audit(session, checks)

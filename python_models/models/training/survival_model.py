from churn.learning.data import Training
from churn.learning.survival import fit_survival


def model(dbt, session):
    data = Training.read(
        dbt.ref("training_set"), dbt.ref("feature_catalog"), dbt.source("landed", "settings")
    )
    return fit_survival(data)

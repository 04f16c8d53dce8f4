from churn.inspection.rules import tree_nodes
from churn.learning.data import Training


def model(dbt, session):
    data = Training.read(
        dbt.ref("training_set"), dbt.ref("feature_catalog"), dbt.source("landed", "settings")
    )
    return tree_nodes(data)

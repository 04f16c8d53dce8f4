from churn.learning.data import read_features, read_settings
from churn.learning.scoring import score
from churn.learning.survival import CoxModel
from churn.learning.training import refitted


def model(dbt, session):
    return score(
        dbt.ref("features").filter("is_current or fold is not null"),
        refitted(dbt.ref("scoring_models")),
        CoxModel.read(dbt.ref("survival_model")),
        read_features(dbt.ref("feature_catalog")),
        read_settings(dbt.source("landed", "settings")),
    )

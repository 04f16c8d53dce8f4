from churn.engine import records
from churn.learning.data import read_features, read_settings, require_same_features
from churn.learning.scoring import score
from churn.learning.survival import CoxModel
from churn.learning.training import refitted


def model(dbt, session):
    require_same_features(dbt.ref("feature_catalog"), dbt.ref("trained_features"))
    settings = read_settings(dbt.source("landed", "settings"))
    (card,) = records(dbt.ref("model_card"))
    return score(
        dbt.ref("features"),
        refitted(dbt.ref("scoring_models"), (settings.as_of - card["trained_on"]).days),
        CoxModel.read(dbt.ref("survival_model")),
        read_features(dbt.ref("feature_catalog")),
        settings,
    )

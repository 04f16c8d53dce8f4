"""Fitted models are plain data: they travel as JSON, and run no code on loading."""

from typing import Annotated, Any

import numpy as np
import xgboost
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator

Array = NDArray[Any]


def _as_booster(value: Any) -> xgboost.Booster:
    if isinstance(value, xgboost.Booster):
        return value
    # Batches are scored side by side, a thread each.
    return xgboost.Booster({"nthread": 1}, model_file=bytearray(value, "utf-8"))


StoredArray = Annotated[
    Array,
    PlainValidator(lambda value: np.asarray(value, dtype=np.float64)),
    PlainSerializer(lambda array: array.tolist()),
]
StoredBooster = Annotated[
    xgboost.Booster,
    PlainValidator(_as_booster),
    PlainSerializer(lambda booster: booster.save_raw("json").decode()),
]


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, arbitrary_types_allowed=True, defer_build=True)

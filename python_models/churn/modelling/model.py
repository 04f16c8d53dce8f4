"""The one interface of every candidate, so that evaluation and scoring are written once."""

from dataclasses import dataclass
from typing import Protocol, Self

import pyarrow as pa

from churn.modelling.data import Training
from churn.modelling.stored import Array


@dataclass(frozen=True)
class Explained:
    """How far each feature moves each customer's log odds from the typical. Up is riskier."""

    features: list[str]
    effects: Array


class Model(Protocol):
    @property
    def training_rows(self) -> int: ...

    @classmethod
    def fit(cls, data: Training) -> Self:
        """Raises TooLittleDataError where the data cannot support this model."""

    def predict(self, rows: pa.Table) -> Array:
        """Each row's probability of churn."""

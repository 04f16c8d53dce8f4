"""The chosen model with its companions: everything that it takes to score a customer."""

import contextlib
from typing import Annotated, Self

import numpy as np
import pyarrow as pa
from pydantic import Field

from churn.modelling.auditable import LogisticModel
from churn.modelling.buying import BuyingModel
from churn.modelling.challengers import BoostedModel
from churn.modelling.data import TooLittleDataError, Training, flags, numbers, thinned
from churn.modelling.hazard import Hazard, hazards_of, silent_for
from churn.modelling.leaving import LeavingModel
from churn.modelling.model import Explained
from churn.modelling.periods import periods_in
from churn.modelling.reasons import Norm, norms_of
from churn.modelling.stored import Array, Stored
from churn.modelling.value import ValueModel
from churn.settings import PERIOD_DAYS, Settings

Storable = BuyingModel | LeavingModel | LogisticModel | BoostedModel


def _median_wait(hazards: Array) -> Array:
    """The day by which a purchase is as likely as not; NaN if that is beyond the forecast."""
    before = np.cumsum(hazards, axis=1) - hazards
    periods = np.clip((np.log(2) - before) / hazards, 0, 1).sum(axis=1)
    return np.where(periods < hazards.shape[1], np.ceil(periods * PERIOD_DAYS), np.nan)


class Scorer(Stored):
    model: Annotated[Storable, Field(discriminator="kind")]
    value: ValueModel | None = None
    lapsed: Annotated[BuyingModel | LeavingModel, Field(discriminator="kind")] | None = None
    lapsed_value: ValueModel | None = None
    norms: dict[str, Norm] = {}  # noqa: RUF012
    lapsed_norms: dict[str, Norm] = {}  # noqa: RUF012

    @classmethod
    def around(cls, model: Storable, data: Training) -> Self:
        scorer, norms = cls._with_companions(model, data), {}
        is_today = (numbers(data.rows, "cutoff_index") == 0) | bool(data.settings.label)
        for name, part, is_active in (
            ("norms", model, True),
            ("lapsed_norms", scorer.lapsed, False),
        ):
            rows = data.rows.filter(is_today & (flags(data.rows, "is_active") == is_active))
            if part and len(rows := thinned(rows, 2000)):
                norms[name] = norms_of(part.explain(rows), rows, data.features)
        return scorer.model_copy(update=norms)

    @classmethod
    def of_the_active(cls, model: Storable, data: Training) -> Self:
        value = ValueModel.fit(data, model) if isinstance(model, BuyingModel) else None
        return cls(model=model, value=value)

    @classmethod
    def _with_companions(cls, model: Storable, data: Training) -> Self:
        lapsed = lapsed_value = None
        with contextlib.suppress(TooLittleDataError):
            if isinstance(model, Hazard):
                lapsed = model.fit(data, of_lapsed=True)
            if isinstance(lapsed, BuyingModel):
                lapsed_value = ValueModel.fit(data, lapsed, of_lapsed=True)
        update = {"lapsed": lapsed, "lapsed_value": lapsed_value}
        return cls.of_the_active(model, data).model_copy(update=update)

    @property
    def encoded_features(self) -> set[str]:
        parts = (part for part in (self.model, self.lapsed) if isinstance(part, Hazard))
        return {name for part in parts for name in part.encoder.sources}

    def later(self, days: int) -> Self:
        """For scoring so many days after the fit, when the season has moved on."""
        parts = {"model": self.model, "lapsed": self.lapsed}
        aged = {
            name: part.model_copy(update={"days_since_fit": days})
            for name, part in parts.items()
            if isinstance(part, Hazard)
        }
        return self.model_copy(update=aged)

    def score(self, rows: pa.Table, settings: Settings) -> tuple[dict[str, Array], Explained]:
        """For active customers: the figures, by column of `scores`, and what moved them."""
        model = self.model
        if isinstance(model, LeavingModel):
            return model.forecast(rows)
        if not isinstance(model, BuyingModel):
            return {"churn_probability": model.predict(rows)}, model.explain(rows)
        inputs = model.inputs(rows)
        margins = model.margins(inputs)
        hazards = hazards_of(margins)
        churn = silent_for(hazards, model.window_days)
        silent = [silent_for(hazards, days) for days in sorted(set(settings.horizons))]
        figures = {
            "churn_probability": churn,
            "shared_error": model.shared_error(margins, churn),
            "purchase_probabilities": 1 - np.column_stack(silent),
            "purchase_probability_30d": 1 - silent_for(hazards, 30),
            "risk_if_silent_30d": silent_for(hazards[:, 1:], model.window_days)
            if hazards.shape[1] > periods_in(model.window_days)
            else np.full(len(rows), np.nan),
            "days_to_next_order": _median_wait(hazards),
            **(self.value.expect(rows, model, inputs, margins) if self.value else {}),
        }
        return figures, model.explain(rows, inputs, margins)

    def score_lapsed(self, rows: pa.Table) -> tuple[dict[str, Array], Explained | None]:
        assert self.lapsed
        inputs = self.lapsed.inputs(rows)
        margins = self.lapsed.margins(inputs)
        away = silent_for(hazards_of(margins), self.lapsed.window_days)
        figures = {"return_probability": 1 - away}
        if isinstance(self.model, LeavingModel):
            if_back = self.model.revenue_on_return(rows)
            figures |= {
                "revenue_if_retained": if_back,
                "expected_revenue_year": (1 - away) * if_back,
            }
        if self.lapsed_value and isinstance(self.lapsed, BuyingModel):
            figures |= self.lapsed_value.expect(rows, self.lapsed, inputs, margins)
        has_reasons = len(self.lapsed.typical_parts)
        return figures, self.lapsed.explain(rows, inputs, margins) if has_reasons else None

"""The chance of an event in each period ahead, given none until then.

Its log odds are a sum: a base's, a ridge correction from log features, the level of the calendar
period, and boosted trees on what is left. `buying` and `leaving` each bring a base.
"""

import math
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pyarrow as pa
from scipy.special import expit

from churn.modelling.boosting import boost, margin_by_column, margin_of
from churn.modelling.data import Training, class_weight, require_both_outcomes, thinned
from churn.modelling.encoding import Encoder, Scaler, signed_log
from churn.modelling.model import Explained
from churn.modelling.panel import Panel, PanelFit, fit_panel
from churn.modelling.periods import (
    at_risk,
    periods_ago,
    periods_in,
    periods_observed,
    share_within,
)
from churn.modelling.stored import Array, Stored, StoredArray, StoredBooster
from churn.settings import PERIOD_DAYS, reach_days


def hazards_of(margins: Array) -> Array:
    """Each period's rate, as minus the log of its chance of no event."""
    return np.asarray(np.log1p(np.exp(margins, dtype=np.float64)))


def silent_for(hazards: Array, days: float) -> Array:
    """The chance of no event within so many days: the product of the periods' survivals."""
    return np.asarray(np.exp(-(hazards @ share_within(days, hazards.shape[1]))))


@dataclass(frozen=True)
class Inputs:
    raw: Array
    scaled: Array
    periods: Array
    scaled_periods: Array

    def for_trees(self, periods: slice) -> Array:
        timing, width = self.periods[:, periods], self.raw.shape[1]
        matrix = np.empty((*timing.shape[:2], width + timing.shape[2]), np.float32)
        matrix[:, :, :width] = self.raw[:, None, :]
        matrix[:, :, width:] = timing
        return matrix.reshape(-1, matrix.shape[2])


class Hazard(Stored):
    # Each column of `_timing`, and the feature that gets its credit in reasons. The base is first.
    period_columns: ClassVar[Mapping[str, str | None]]
    base_sources: ClassVar[tuple[str, ...]] = ()
    by_period_alone: ClassVar[tuple[str, ...]] = ()
    shocks: ClassVar[tuple[float, ...]] = (0,)  # sizes of a passing change in the level
    too_few: ClassVar[str]

    window_days: int
    periods: int
    days_since_fit: int = 0
    training_rows: int
    base: Any
    encoder: Encoder
    scaler: Scaler
    period_scaler: Scaler
    linear: PanelFit
    trees: StoredBooster | None
    typical_parts: StoredArray = np.zeros(0)

    @staticmethod
    @abstractmethod
    def _fit_base(data: Training, rows: pa.Table) -> Any: ...

    @staticmethod
    @abstractmethod
    def _timing(base: Any, rows: pa.Table, periods: int) -> Array:
        """Shaped (customer, period, column)."""

    @abstractmethod
    def _credit_base(self, parts: Array, rows: pa.Table, inputs: Inputs, pull: Array) -> None:
        """Adds the base margin to the parts of the features behind it."""

    @staticmethod
    def _undisturbed_periods(rows: pa.Table) -> Array:
        return np.full(len(rows), np.inf)

    @staticmethod
    def _tree_share(periods_seen: int) -> float:  # noqa: ARG004
        return 1

    def _anchored(self, data: Training, usual_level: float) -> Self:  # noqa: ARG002
        return self

    @classmethod
    def fit(cls, data: Training, *, of_lapsed: bool = False) -> Self:
        """The lapsed get no trees: they are many to score, and give few returns to learn from."""
        among = data.rows["is_active"].to_numpy() != of_lapsed
        rows = data.rows.filter(among & (periods_observed(data.rows) > 0))
        settings, base = data.settings, cls._fit_base(data, rows)
        window = periods_in(settings.window_days)
        periods = periods_in(reach_days(settings.window_days, settings.horizons))
        # Periods beyond the window matter less, so one snapshot in four teaches them.
        reach = np.where(np.arange(len(rows)) % 4, window, periods)
        reach = np.fmin(reach, cls._undisturbed_periods(rows))
        snapshot, period, happened = at_risk(rows, reach.astype(np.int64))
        require_both_outcomes(happened, cls.too_few)

        encoder = Encoder.fit(
            rows, [f for f in data.features if f.feature not in cls.by_period_alone]
        )
        raw, timing = encoder.matrix(rows), cls._timing(base, rows, periods)[snapshot, period]
        logs = signed_log(raw)
        scaler, period_scaler = Scaler.fit(logs), Scaler.fit(timing)
        ago, favour = periods_ago(rows, snapshot, period), class_weight(happened, settings)
        panel = Panel(
            snapshots=scaler(logs),
            snapshot=snapshot,
            periods=period_scaler(timing),
            periods_ago=ago,
            offset=timing[:, 0] + np.log(favour),
            outcome=happened,
            weight=0.5 ** (ago * PERIOD_DAYS / settings.hazard.half_life_days) * favour**happened,
        )
        linear, trees = fit_panel(panel, "logistic", data.daily, periods, cls.shocks), None
        if not of_lapsed:
            near = np.flatnonzero(period < window)
            # Room for the timing first, as joining the two would copy the whole matrix.
            matrix = np.pad(raw, ((0, 0), (0, timing.shape[1])))[snapshot[near]]
            matrix[:, raw.shape[1] :] = timing[near]
            margin = linear.fitted(panel)[near]
            most = settings.hazard.trees * cls._tree_share(len(linear.past_levels))
            size = settings.hazard.model_copy(update={"trees": math.ceil(most)})
            trees = boost(matrix, happened[near], panel.weight[near], margin, size, settings.seed)
        model = cls(
            window_days=settings.window_days,
            periods=periods,
            training_rows=len(rows),
            base=base,
            encoder=encoder,
            scaler=scaler,
            period_scaler=period_scaler,
            linear=linear,
            trees=trees,
        )
        today = data.rows.filter(among & (data.rows["cutoff_index"].to_numpy() == 0))
        if not len(today):
            return model
        if not of_lapsed:
            model = model._anchored(data, linear.past_levels[ago].mean())
        return model._centred_on(thinned(today, 2000))

    def _centred_on(self, rows: pa.Table) -> Self:
        """Reasons say how a customer differs from the others who are active today."""
        inputs = self.inputs(rows, self._window)
        parts = self._parts(rows, inputs, self.margins(inputs))
        return self.model_copy(update={"typical_parts": parts.mean(axis=0)})

    @property
    def _window(self) -> int:
        return periods_in(self.window_days)

    def inputs(self, rows: pa.Table, periods: int | None = None) -> Inputs:
        raw = self.encoder.matrix(rows)
        timing = self._timing(self.base, rows, periods or self.periods)
        scaled = self.period_scaler(timing.reshape(-1, timing.shape[2]))
        return Inputs(
            raw, self.scaler(signed_log(raw)), timing, scaled.reshape(*timing.shape[:2], -1)
        )

    def margins(self, inputs: Inputs) -> Array:
        """Log odds of the event, by customer and period. The trees cover the window."""
        own = inputs.scaled @ self.linear.per_snapshot
        timing = inputs.scaled_periods @ self.linear.per_period.astype(np.float32)
        levels = self.linear.levels(timing.shape[1], self.days_since_fit)
        margins = inputs.periods[:, :, 0] + own[:, None] + timing + levels
        if self.trees:
            from_trees = margin_of(self.trees, inputs.for_trees(slice(self._window)))
            margins[:, : self._window] += from_trees.reshape(-1, self._window)
        return np.asarray(margins)

    def predict(self, rows: pa.Table) -> Array:
        margins = self.margins(self.inputs(rows, self._window))
        return silent_for(hazards_of(margins), self.window_days)

    def shared_error(self, margins: Array, silent: Array) -> Array:
        """How far each chance of no event moves with one standard error in the shop's level."""
        pull = expit(margins[:, : self._window]) @ share_within(self.window_days, self._window)
        error = self.linear.level_error(self._window, self.days_since_fit)
        return np.asarray(silent * pull * error)

    @property
    def _sources(self) -> list[str]:
        credited = [name for name in self.period_columns.values() if name]
        return list(dict.fromkeys([*credited, *self.base_sources, *self.encoder.sources]))

    def _parts(self, rows: pa.Table, inputs: Inputs, margins: Array) -> Array:
        """Each feature's part of the margins, averaged over the window's periods."""
        sources, window = self._sources, self._window
        # A period moves the churn probability in proportion to its own chance of the event.
        pull = expit(margins[:, :window]) * share_within(self.window_days, window)
        pull = (pull / pull.sum(axis=1, keepdims=True)).astype(np.float32)

        def credit(names: list[str | None], sizes: Array | float = 1.0) -> Array:
            matrix = np.array([[name == source for source in sources] for name in names])
            return np.asarray(matrix * np.reshape(sizes, (-1, 1)), np.float32)

        own, timing = self.encoder.sources, list(self.period_columns.values())
        to_own = credit([own[at] for at in self.scaler.origins], self.linear.per_snapshot)
        to_timing = credit(
            [timing[at] for at in self.period_scaler.origins], self.linear.per_period
        )
        parts = (
            inputs.scaled @ to_own
            + np.einsum("cp,cpt->ct", pull, inputs.scaled_periods[:, :window]) @ to_timing
        )
        if self.trees:
            # Paths are slow to trace and much alike across periods, so one stands for all.
            steps = margin_by_column(
                self.trees, inputs.for_trees(slice(window // 3, window // 3 + 1))
            )
            parts += steps @ credit([*own, *timing, None])
        self._credit_base(parts, rows, inputs, pull)
        return np.asarray(parts)

    def explain(
        self, rows: pa.Table, inputs: Inputs | None = None, margins: Array | None = None
    ) -> Explained:
        inputs = inputs or self.inputs(rows, self._window)
        margins = self.margins(inputs) if margins is None else margins
        return Explained(self._sources, self.typical_parts - self._parts(rows, inputs, margins))

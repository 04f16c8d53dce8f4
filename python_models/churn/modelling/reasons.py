"""Each customer's three strongest reasons, in words."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from churn.modelling.data import flags, numbers
from churn.modelling.encoding import level_codes, signed_log
from churn.modelling.model import Explained
from churn.modelling.stored import Array, Stored
from churn.modelling.wording import Feature
from churn.words import counted

REASONS = 3
FAINTEST = 0.03  # in log odds
_ONCE, _TWICE, _STEADY, _SELDOM, _SLOWED = range(1, 6)
# Their wording holds its own yardstick.
_SELF_EVIDENT = (
    "recency_days",
    "days_to_renewal",
    "billing_months",
    "days_since_price_rise",
    "days_since_leaving",
)


class Norm(Stored):
    """A feature among the customers of the day of training."""

    median: float
    direction: float  # 1 if those with more of it are at more risk, else -1
    levels: dict[str, float] = {}  # the same for each level of a category  # noqa: RUF012


def norms_of(explained: Explained, rows: pa.Table, features: Sequence[Feature]) -> dict[str, Norm]:
    topics, norms = by_topic(explained, features), {}
    figures = {feature.feature for feature in features if not feature.is_category}
    for at, name in enumerate(topics.features):
        if name in figures and name not in _SELF_EVIDENT and rows[name].null_count < len(rows):
            is_known = ~np.isnan(values := numbers(rows, name))
            logs = signed_log(values[is_known])
            apart = (logs - logs.mean()) / (logs.std() + 1e-9)
            whole, own = topics.effects[is_known].sum(axis=1), topics.effects[is_known, at]
            # Where all the other features say nothing of it, its own part decides.
            lean = (
                apart @ whole
                if abs(apart @ whole) > 0.05 * len(apart) * whole.std()
                else apart @ own
            )
            norms[name] = Norm(median=np.median(values[is_known]), direction=np.sign(lean))
        elif name not in figures:
            whole = pa.table({"level": rows[name], "risk": topics.effects.sum(axis=1)}).drop_null()
            usual = topics.effects.sum(axis=1).mean()
            means = whole.group_by("level").aggregate([("risk", "mean")]).sort_by("level")
            levels = {its["level"]: np.sign(its["risk_mean"] - usual) for its in means.to_pylist()}
            norms[name] = Norm(median=0, direction=0, levels=levels)
    return norms


def by_topic(explained: Explained, features: Sequence[Feature]) -> Explained:
    """Features that say the same thing are summed, so that three reasons are three things."""
    known = {feature.feature for feature in features}
    toward = {f.feature: f.counts_toward for f in features if f.counts_toward in known}
    names = [toward.get(name) or name for name in explained.features]
    topics = list(dict.fromkeys(names))
    member = np.array([[name == topic for topic in topics] for name in names], np.float32)
    return Explained(topics, explained.effects @ member)


def _without_repeats(topics: Explained, rows: pa.Table) -> Array:
    """For a new customer, several topics say only that."""
    effects, names = topics.effects.copy(), topics.features
    if "recency_days" not in names or "tenure_days" not in rows.column_names:
        return effects
    tenure, is_once = numbers(rows, "tenure_days"), numbers(rows, "purchases_total") == 1
    for source, target, applies in (
        ("same_season_purchases", "tenure_days", tenure < 365),
        ("purchases_90d", "purchases_total", (tenure < 90) | is_once),
        ("purchases_total", "recency_days", is_once),
        ("tenure_days", "recency_days", is_once),
        ("average_order_value", "spend_365d", is_once & (tenure < 365)),
    ):
        if source in names and target in names:
            effects[:, names.index(target)] += effects[:, names.index(source)] * applies
            effects[applies, names.index(source)] = 0
    return effects


def _when(recency: int) -> str:
    return {0: "today", 1: "yesterday"}.get(recency, f"{recency:,} days ago")


@lru_cache(20_000)
def _around_when(gap: int, pattern: int) -> tuple[str, str]:
    """The words before and after those for the day of the last purchase."""
    every = f"every {'day' if gap == 1 else f'{gap:,} days'}"
    return {
        _ONCE: ("bought only once, ", ""),
        _TWICE: (f"bought twice, {counted(gap, 'day')} apart, and last ", ""),
        _STEADY: ("last bought ", f"; usually buys {every}"),
        _SELDOM: (f"buys only {every} on average; last bought ", ""),
        _SLOWED: ("last bought ", f"; used to buy {every}"),
    }[pattern]


def _rhythms(recencies: Array, gaps: Array, patterns: Array) -> pa.Array:
    """Nearly every customer's differs, so the parts are worded once and joined by Arrow."""
    days, which_day = np.unique(recencies.astype(int), return_inverse=True)
    keys, which_key = np.unique((10 * gaps + patterns).astype(int), return_inverse=True)
    before, after = zip(*(_around_when(*divmod(key, 10)) for key in keys.tolist()), strict=True)
    return pc.binary_join_element_wise(
        pa.array(before).take(which_key),
        pa.array(map(_when, days.tolist())).take(which_day),
        pa.array(after).take(which_key),
        "",
    )


def _patterns(rows: pa.Table, is_riskier: Array) -> Array:
    """Someone who is not yet due is at risk because they buy seldom, and not for their silence."""
    purchases, gap = numbers(rows, "purchases_total"), numbers(rows, "mean_gap_days")
    recency = numbers(rows, "recency_days")
    last_gap = numbers(rows, "last_gap_days") if "last_gap_days" in rows.column_names else gap
    return np.select(
        [
            purchases < 3,
            is_riskier & (last_gap > 3 * gap),
            is_riskier & (recency <= gap) & (gap > 45),
        ],
        [purchases, _SLOWED, _SELDOM],
        _STEADY,
    )


@lru_cache(100)
def _wording(feature: Feature, median: float | None) -> Callable[[float], str]:
    """Every batch meets much the same values."""
    usual = None if median is None or feature.unit == "flag" else feature.quantity(median)

    def worded(value: float) -> str:
        is_compared = usual and not np.isnan(value) and feature.quantity(value) != usual
        return feature.worded(value) + (f" (typical: {usual})" if is_compared else "")

    return lru_cache(20_000)(worded)


def _phrases(
    feature: Feature, rows: pa.Table, chosen: Array, norm: Norm | None, is_riskier: Array
) -> pa.Array:
    """The phrase for each of the chosen rows."""
    if feature.is_category:
        coded = rows[feature.feature].take(chosen).combine_chunks().dictionary_encode("encode")
        return pa.array(map(feature.worded, coded.dictionary.to_pylist())).take(coded.indices)
    values = numbers(rows, feature.feature)[chosen]
    if feature.feature == "recency_days":
        gaps = np.nan_to_num(numbers(rows, "mean_gap_days")[chosen].round(), nan=0)
        return _rhythms(values, gaps, _patterns(rows, is_riskier)[chosen])
    # Rounding to what will be shown leaves few distinct values to put into words.
    distinct, which = np.unique(feature.as_shown(values), return_inverse=True)
    worded = _wording(feature, norm.median if norm else None)
    return pa.array(map(worded, distinct.tolist())).take(which)


def _plain_lean(feature: Feature, rows: pa.Table, norm: Norm) -> Array:
    """Above 0 where customers like these are riskier, 0 near the typical, and NaN if unknown."""
    if feature.is_category:
        codes = level_codes(rows[feature.feature], list(norm.levels))
        return np.asarray(np.array([*norm.levels.values(), np.nan])[codes])
    apart = numbers(rows, feature.feature) - norm.median
    near = 0.05 if feature.unit == "share" else 0.1 * abs(norm.median)
    return np.where(np.abs(apart) < near, 0, apart * norm.direction)


def _strongest(push: Array, rings_true: Array) -> Array:
    """The places of each row's reasons, or -1. If none rings true, the strongest stands alone."""
    kept = np.where(rings_true & (push >= FAINTEST), push, 0)
    has_none, first = ~kept.any(axis=1), push.argmax(axis=1)
    kept[has_none, first[has_none]] = push[has_none, first[has_none]]
    strongest = np.argsort(-kept, axis=1, kind="stable")[:, :REASONS]
    strongest[np.take_along_axis(kept, strongest, axis=1) <= 0] = -1
    return strongest


def top_reasons(
    explained: Explained,
    chances: Array,
    rows: pa.Table,
    features: Sequence[Feature],
    norms: Mapping[str, Norm],
) -> dict[str, pa.Array]:
    """Reasons for risk, if it is above the typical or above a half; else reasons for safety."""
    topics, named = by_topic(explained, features), {f.feature: f for f in features}
    effects = _without_repeats(topics, rows)
    is_riskier = (effects.sum(axis=1) > 0) | ((chances > 0.5) & (effects.max(axis=1) > 0))
    rings_true = np.ones(effects.shape, bool)
    for at, topic in enumerate(topics.features):
        if named[topic].model_name != "attribute_features":  # there a blank may itself be telling
            effects[rows[topic].is_null().to_numpy(), at] = 0
        if norm := norms.get(topic):
            # Holding all else equal, a model may credit a feature against its plain meaning.
            rings_true[:, at] = ~(_plain_lean(named[topic], rows, norm) * effects[:, at] <= 0)
    push = np.where(is_riskier[:, None], effects, -effects)
    for at, topic in enumerate(topics.features):
        if topic in ("recency_days", "days_since_leaving"):
            # Of someone who has gone, the first thing to say is when.
            has_gone = ~flags(rows, "is_active") & rows[topic].is_valid().to_numpy()
            push[has_gone & is_riskier, at], rings_true[has_gone, at] = np.inf, True
    strongest = _strongest(push, rings_true)

    phrases = [pa.array([], pa.string())]
    codes = np.full((len(rows), REASONS), -1, np.int32)
    for at, topic in enumerate(topics.features):
        chosen, place = np.nonzero(strongest == at)
        if len(chosen):
            codes[chosen, place] = sum(map(len, phrases)) + np.arange(len(chosen))
            phrases.append(_phrases(named[topic], rows, chosen, norms.get(topic), is_riskier))
    words = pa.concat_arrays(phrases)
    return {
        "reasons_raise_risk": pa.array(is_riskier),
        **{
            f"reason_{n + 1}": words.take(pa.array(code, mask=code < 0))
            for n, code in enumerate(codes.T)
        },
    }

"""Each customer's three strongest reasons, in words."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa

from churn.modelling.data import numbers
from churn.modelling.model import Explained
from churn.modelling.stored import Array
from churn.modelling.wording import Feature

REASONS = 3


def by_topic(explained: Explained, features: Sequence[Feature]) -> Explained:
    """Features that say the same thing are summed, so that three reasons are three things."""
    known = {feature.feature for feature in features}
    toward = {f.feature: f.counts_toward for f in features if f.counts_toward in known}
    names = [toward.get(name) or name for name in explained.features]
    topics = list(dict.fromkeys(names))
    member = np.array([[name == topic for topic in topics] for name in names], np.float32)
    return Explained(topics, explained.effects @ member)


@lru_cache(100_000)
def _rhythm(recency: float, usual_gap: float) -> str:
    when = {0: "today", 1: "yesterday"}.get(int(recency), f"{recency:,.0f} days ago")
    if not usual_gap:
        return f"bought only once, {when}"
    return f"last bought {when}; usually buys every {usual_gap:,.0f}" + " days" * int(recency < 2)


@lru_cache(100)
def _wording(feature: Feature) -> Callable[[float], str]:
    """Every batch meets much the same values."""
    return lru_cache(20_000)(feature.worded)


def _phrases(feature: Feature, rows: pa.Table, chosen: Array) -> tuple[list[str], Array]:
    """The distinct phrases for the chosen rows, and which of them each row gets."""
    if feature.is_category:
        coded = rows[feature.feature].take(chosen).combine_chunks().dictionary_encode("encode")
        return [feature.worded(v) for v in coded.dictionary.to_pylist()], coded.indices.to_numpy()
    values = numbers(rows, feature.feature)[chosen]
    if feature.feature == "recency_days":
        gaps = np.nan_to_num(numbers(rows, "mean_gap_days")[chosen].round(), nan=0)
        pairs, which = np.unique(values * 100_000 + gaps, return_inverse=True)
        return [_rhythm(pair // 100_000, pair % 100_000) for pair in pairs.tolist()], which
    # Rounding to what will be shown leaves few distinct values to put into words.
    distinct, which = np.unique(feature.as_shown(values), return_inverse=True)
    return list(map(_wording(feature), distinct.tolist())), which


def top_reasons(
    explained: Explained, chances: Array, rows: pa.Table, features: Sequence[Feature]
) -> dict[str, pa.Array]:
    """Reasons for risk, if it is above the typical or above a half; else reasons for safety."""
    topics = by_topic(explained, features)
    is_riskier = (topics.effects.sum(axis=1) > 0) | (
        (chances > 0.5) & (topics.effects.max(axis=1) > 0)
    )
    push = np.where(is_riskier[:, None], topics.effects, -topics.effects)
    strongest = np.argsort(-push, axis=1, kind="stable")[:, :REASONS]
    strongest[np.take_along_axis(push, strongest, axis=1) <= 0] = -1

    named = {feature.feature: feature for feature in features}
    phrases: list[str] = []
    codes = np.full((len(rows), REASONS), -1, np.int32)
    for at, topic in enumerate(topics.features):
        chosen, place = np.nonzero(strongest == at)
        if len(chosen):
            its_phrases, which = _phrases(named[topic], rows, chosen)
            codes[chosen, place] = len(phrases) + which
            phrases += its_phrases
    words = pa.array(phrases, pa.string())
    return {
        "reasons_raise_risk": pa.array(is_riskier),
        **{
            f"reason_{n + 1}": words.take(pa.array(code, mask=code < 0))
            for n, code in enumerate(codes.T)
        },
    }

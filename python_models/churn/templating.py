"""How figures are shown, in the report and in the terminal alike."""

from collections.abc import Callable
from typing import Any

UNKNOWN = "\N{EN DASH}"


def whole(value: float | None) -> str:
    return UNKNOWN if value is None else f"{round(value):,}"


def money(value: float | None) -> str:
    """No currency is known, and cents matter only in small sums."""
    if value is None or abs(value) >= 100 or value == round(value):
        return whole(value)
    return f"{value:.2f}"


def percent(value: float | None) -> str:
    if value is None:
        return UNKNOWN
    # No estimate is a certainty, however it rounds.
    return "<1%" if 0 < value <= 0.005 else ">99%" if 0.995 <= value < 1 else f"{value:.0%}"


def fixed(value: float | None, places: int = 3) -> str:
    return UNKNOWN if value is None else f"{value:,.{places}f}"


FILTERS: dict[str, Callable[..., Any]] = {f.__name__: f for f in (whole, money, percent, fixed)}

"""Decides which column plays which role, from layouts.yml and the user's `columns` setting."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import combinations
from typing import Any, Protocol

import yaml

from churn.errors import ChurnError
from churn.landing.cells import word, words_of
from churn.landing.files import HeaderScore

_AMOUNT_ROLES = {"amount": (), "total": ("tax", "shipping", "tip"), "unit_price": ()}
_CURRENCY_SUFFIX = re.compile(r"(?i)[ _(\[]+(usd|eur|gbp|cad|aud|nzd|chf|sek|inr|[$€£])[)\]]?$")


class Table(Protocol):
    name: str
    headers: list[str]


@cache
def _layouts() -> dict[str, Any]:
    text = files(__package__).joinpath("layouts.yml").read_text(encoding="utf-8")
    return dict(yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))


def _words(names: str | Iterable[str]) -> list[str]:
    return [word(name) for name in ([names] if isinstance(names, str) else names)]


def _given(kind: str, columns: Mapping[str, str | None]) -> dict[str, str | None]:
    """`role` applies to the order log; `customers.role` and `events.role` to those files."""
    chosen = {}
    for key, header in columns.items():
        its_kind, _, role = key.rpartition(".")
        roles = _layouts().get(its_kind or "orders", {}).get("columns", {})
        if role not in roles:
            known = ", ".join(roles or _layouts()["orders"]["columns"])
            raise ChurnError(f"Setting `columns` names `{key}`, which is not a role. Use: {known}.")
        if (its_kind or "orders") == kind:
            chosen[role] = header
    return chosen


def header_score(kind: str, also: Iterable[str | None]) -> HeaderScore:
    layouts = [_layouts()[kind], *(_layouts()["sources"].values() if kind == "orders" else ())]
    known = {word(header) for header in also if header} | {
        name
        for layout in layouts
        for groups in layout["columns"].values()
        for group in groups
        for name in _words(group)
    }
    return lambda cells: len(known & {word(cell[:200]) for cell in cells})


def position_of(table: Table, header: str, setting: str) -> int:
    exact = [at for at, name in enumerate(table.headers) if name == header]
    found = exact or [at for at, name in enumerate(table.headers) if word(name) == word(header)]
    if len(found) != 1:
        problem = "more than one column" if found else "no column"
        raise ChurnError(
            f"{table.name} has {problem} `{header}`, named by {setting}. It has: {listing(table)}."
        )
    return found[0]


def listing(table: Table) -> str:
    shown = ", ".join(header[:40] for header in table.headers[:30] if header)
    return shown + (", ..." if len(table.headers) > 30 else "")


@dataclass(frozen=True)
class Layout:
    source: str | None
    positions: dict[str, int]
    not_sales: frozenset[str] = frozenset()
    returns: frozenset[str] = frozenset()
    refunds: frozenset[str] = frozenset()
    may_repeat_amount: bool = False
    unit: float = 1

    def meaning_of_status(self, text: str) -> str | None:
        """A status counts by any run of its words: `Payment failed`, `wc-checkout-draft`."""
        words = words_of(text)
        if {"not", "partial", "partially"} & set(words):
            return None
        runs = {"".join(words[a:b]) for a, b in combinations(range(len(words) + 1), 2)}
        return "void" if runs & self.not_sales else "refunded" if runs & self.refunds else None

    @property
    def amount_role(self) -> str | None:
        return next((role for role in _AMOUNT_ROLES if role in self.positions), None)

    def headers(self, table: Table) -> dict[str, str]:
        return {role: table.headers[at] for role, at in self.positions.items()}


def _matches(
    table: Table, roles: Mapping[str, Any], given: Mapping[str, str | None]
) -> dict[str, list[int]]:
    found = {role: [position_of(table, h, "--column")] for role, h in given.items() if h}
    taken = {positions[0] for positions in found.values()}
    words = _words(_CURRENCY_SUFFIX.sub("", header) for header in table.headers)
    for role in roles:
        if role not in given:
            groups = (
                [at for name in _words(group) for at, w in enumerate(words) if w == name]
                for group in roles[role]
            )
            free = ([at for at in group if at not in taken] for group in groups)
            if positions := next(filter(None, free), None):
                found[role] = positions
    return found


def _settled(
    table: Table,
    kind: str,
    found: Mapping[str, list[int]],
    required: Sequence[Sequence[str]],
    *,
    ask: bool,
) -> dict[str, int]:
    prefix = "" if kind == "orders" else f"{kind}."
    for roles in required:
        if not found.keys() & set(roles):
            hint = " For one row per customer, use --label." if roles[0] == "ordered_at" else ""
            raise ChurnError(
                f"{table.name} has no column for {roles[0]}. Name it with "
                f"--column {prefix}{roles[0]}=HEADER.{hint} It has: {listing(table)}."
            )
    for role, positions in found.items():
        if ask and len(positions) > 1:
            names = [table.headers[at] for at in positions]
            raise ChurnError(
                f"{table.name}: {role} could be {' or '.join(f'`{name}`' for name in names)}. "
                f'Choose with --column "{prefix}{role}={names[0]}".'
            )
    return {role: positions[0] for role, positions in found.items()}


def companion_layout(
    table: Table, kind: str, given: Mapping[str, str | None], required: Sequence[Sequence[str]]
) -> Layout:
    # A header named for the order log serves here too, where this file has it.
    shared = _given("orders", given).get("customer_id")
    own = _given(kind, given)
    if shared and word(shared) in _words(table.headers):
        own = {"customer_id": shared, **own}
    found = _matches(table, _layouts()[kind]["columns"], own)
    if "row_id" in found:
        found.setdefault("customer_id", found.pop("row_id"))
    return Layout(None, _settled(table, kind, found, required, ask=True))


def order_layout(table: Table, columns: Mapping[str, str | None]) -> Layout:
    words, general, given = (
        set(_words(table.headers)),
        _layouts()["orders"],
        _given("orders", columns),
    )
    sources: dict[str, dict[str, Any]] = _layouts()["sources"]
    recognised = (
        name
        for name, source in sources.items()
        if any(set(_words(headers)) <= words for headers in source["recognised_by"])
    )
    name = next(recognised, None)
    source = sources[name] if name else {}
    found = _matches(table, general["columns"] | source.get("columns", {}), given)

    chosen = [[role] for role in _AMOUNT_ROLES if given.get(role)]
    ways = chosen + source.get("amount_from", general["amount_from"])
    amount_role = next((way[0] for way in ways if set(way) <= found.keys()), None)
    for role, deductions in _AMOUNT_ROLES.items():
        if role != amount_role:
            found = {r: at for r, at in found.items() if r != role and r not in deductions}

    required = [("customer_id", "email"), ("ordered_at",)]
    positions = _settled(table, "orders", found, required, ask=name is None)
    amount_header = word(table.headers[positions[amount_role]]) if amount_role else None
    return Layout(
        source=name,
        positions=positions,
        not_sales=frozenset(_words([*general["not_sales"], *source.get("not_sales", [])])),
        returns=frozenset(_words(general["returns"])),
        refunds=frozenset(_words(general["refunded"])),
        unit=source.get("unit", 1),
        may_repeat_amount=amount_header in _words(general["order_level"]),
    )

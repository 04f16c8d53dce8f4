"""Lands a table of one row per customer, with a column that says who churned."""

import re
from dataclasses import replace
from itertools import product

from churn.errors import ChurnError
from churn.landing import files
from churn.landing.account import Account
from churn.landing.attributes import Attribute, named
from churn.landing.cells import NO, YES, Cells, word
from churn.landing.columns import companion_layout, header_score, position_of
from churn.landing.customers import CustomerTable
from churn.landing.files import Table
from churn.settings import Reading
from churn.sql import Connection, render, rows

FEWEST_PER_CLASS = 10
_CHURNED = YES | {"churned", "churn", "cancelled", "canceled", "left", "lost", "attrited", "exited"}
_STAYED = NO | {"active", "stayed", "retained", "existing"}
_SOUNDS_LIKE_THE_ANSWER = re.compile("churn|cancel|terminat|exit|attrit|closed|closure|leav")


def _roles(table: Table, settings: Reading) -> dict[str, int]:
    columns = {**settings.columns, "customers.valid_from": settings.snapshot_date}
    if settings.snapshot_date:
        position_of(table, settings.snapshot_date, "--snapshot-date")
    return companion_layout(table, "customers", columns, required=[]).positions


def _label(text: str) -> bool | None:
    said = word(text).removesuffix("customer")
    return said in _CHURNED if said in _CHURNED | _STAYED and "-" not in text else None


def _row_id(cells: Cells, attributes: list[Attribute], account: Account) -> dict[str, str]:
    """Without a known id column: the first that identifies rows, or else the row's number."""
    if {"customer_id", "email"} & cells.types.keys():
        return {}
    for attribute in attributes:
        values = cells.verbatim(attribute.column)
        is_unique = f"select count(distinct {values}) >= 0.99 * count(*) as it_is from raw"
        is_candidate = attribute.unfit in ("an identifier", "nearly unique text")
        if is_candidate and rows(cells.db, is_unique)[0]["it_is"]:
            account.columns["customer_id"] = attribute.header
            return {"customer_id": cells.identifier(attribute.column)}
    if "valid_from" in cells.types:
        raise ChurnError(f"{cells.file} has dated rows but no id. Add --column customer_id=HEADER.")
    account.notes.append("No id column, so customers are named by their file and row.")
    return {"customer_id": "concat(raw.file_number + 1, ':', raw.file_row)"}


def _gives_the_answer(db: Connection, attribute: Attribute, *, is_number: bool) -> bool:
    query = render(
        "giveaway", column=attribute.column, is_number=is_number, presence_only=attribute.unfit
    )
    found = rows(db, query)[0]
    if found["auc"] >= 0.95 or found["churners_given_away_by_presence"] >= 0.05:
        return True
    sounds_like_it = bool(_SOUNDS_LIKE_THE_ANSWER.search(word(attribute.header)))
    return sounds_like_it and (found["auc"] >= 0.85 or found["churners_given_away"] >= 0.05)


def _require_both_outcomes(db: Connection, where: str) -> None:
    query = "select is_churned, count(*) from landed.outcomes group by all"
    counts = dict(db.execute(query).fetchall())
    for outcome, name in ((True, "churned"), (False, "stayed")):
        if counts.get(outcome, 0) < FEWEST_PER_CLASS:
            raise ChurnError(
                f"{where}: only {counts.get(outcome, 0)} customers {name}, and learning needs "
                f"{FEWEST_PER_CLASS}. Export customers of both kinds."
            )


def _learn_from(table: CustomerTable, settings: Reading) -> list[Attribute]:
    """Lands the outcomes, and returns the attributes that may be features."""
    db, cells = table.db, table.cells
    types = {row["column_name"]: row["column_type"] for row in rows(db, "describe customer_rows")}
    duration = (
        named(table.attributes, settings.duration, "duration", cells.file)
        if settings.duration
        else None
    )
    if duration and types[duration.column] != "DOUBLE":
        raise ChurnError(f"{cells.where(duration.column)} is the duration, so it must be a number.")
    db.execute(render("outcomes", duration=duration.column if duration else "null"))
    _require_both_outcomes(db, cells.where("label"))

    vouched = [
        named(table.attributes, h, "fixed_attributes", cells.file)
        for h in settings.fixed_attributes
    ]
    table.attributes = [
        replace(a, unfit="gives the answer away")
        if a.unfit != "empty"
        and a not in vouched
        and _gives_the_answer(db, a, is_number=types[a.column] == "DOUBLE")
        else a
        for a in table.attributes
    ]
    features = [attribute for attribute in table.attributes if not attribute.unfit]
    if not features:
        raise ChurnError(
            f"{cells.file} has no column to learn from. Add what you know of customers."
        )
    return features


def land_labelled(db: Connection, settings: Reading, label: str) -> Account:
    score = header_score("customers", [label, settings.duration, *settings.columns.values()])
    names = [*settings.transactions, *settings.customers]
    with files.opened(db, names, settings, score) as tables:
        roles = [_roles(table, settings) for table in tables]
        labelled = [t for t in tables if word(label) in map(word, t.headers)] or tables[
            : settings.trained_attributes is None
        ]
        for source, its_roles in zip(tables, roles, strict=True):
            if source in labelled:
                its_roles["label"] = position_of(source, label, "--label")
        table = CustomerTable.read(db, settings, tables, roles)
    cells, account = table.cells, table.account
    filled_in = ["label", *(attribute.column for attribute in table.attributes)]
    table.judge(
        "Keep one row per customer, or name the column that dates them with --snapshot-date.",
        **_row_id(cells, table.attributes, account),
        is_churned=cells.mapped("label", _label),
        label_text=cells.filled("label"),
        is_bare=f"coalesce({', '.join(map(cells.text, filled_in))}) is null",
        has_dates=str("valid_from" in cells.types),
    )
    if settings.trained_attributes is None:
        features = _learn_from(table, settings)
    else:
        db.execute(render("outcomes", duration="null"))
        features = [a for a in table.attributes if a.column in settings.trained_attributes]
    for source, attribute in product(tables, features):
        if word(attribute.header) not in map(word, source.headers):
            raise ChurnError(
                f"{source.name} has no column `{attribute.header}`, which another file has. "
                "Add it, or drop it from both."
            )
    table.store(features, is_dated="valid_from" in cells.types)
    return account

"""Lands a table of subscriptions as `transactions`: a row for each start, with its terms beside it.

So people, segments, the history and forgetting treat both kinds alike.
"""

import re
from collections.abc import Sequence
from datetime import date

from churn.errors import ChurnError
from churn.ingest import files, identifiers, other_columns
from churn.ingest.account import Account
from churn.ingest.calendar import last_ordinary_day
from churn.ingest.cells import BLANKS, YES, Cells
from churn.ingest.columns import Layout, subscription_layout
from churn.ingest.consent import consent_columns
from churn.ingest.files import Table
from churn.ingest.meanings import known, mentions
from churn.ingest.money import currency_of, exchange_rate, minor_unit
from churn.ingest.orders import main_columns
from churn.ingest.people import People
from churn.settings import MONTH_DAYS, Reading
from churn.warehouse import Warehouse
from churn.warehouse.sql import render
from churn.words import counted, phrases_of, word

_DAYS = (
    *("started_at", "ended_at", "cancelled_at", "cancel_at", "paid_through", "trial_end"),
    *("paused_at", "resumed_at"),
)
_MONEY = ("mrr", "price", "unit_price")
_NO_DAY = re.compile(r"[0\W]*|none|nat|never|active|ongoing|current|present", re.IGNORECASE)


def _status(text: str) -> str | None:
    meanings = known("meanings")["subscription_statuses"]
    if word(text) == "failed":  # whereas `payment failed` befalls those who have started
        return "never_started"
    return next((meaning for meaning in meanings if mentions(text, meanings[meaning])), None)


def _named_months(text: str) -> float | None:
    """Of a whole cell: `yearly` is 12, and `every three months` is 3."""
    meanings = known("meanings")
    counts = {name: number for number, name in enumerate(meanings["numbers"], 1)}
    pattern = rf"(?:billed|paid)?(?:every|per|each)?(\d+|{'|'.join(counts)})?(.*)"
    count, unit = re.findall(pattern, word(text))[0]
    for months, names in meanings["billing_intervals"].items():
        if unit in map(word, names):
            return float(months) * (counts.get(count) or int(count or 1)) or None
    return None


def _months_of_plan(name: str) -> float | None:
    """By the longest part of the name that is an interval, less that of a trial."""
    paid = re.sub(r"\d+\W*[a-z]+\W+(free|trial)", " ", name, flags=re.IGNORECASE)
    longest_first = sorted(phrases_of(paid), key=lambda phrase: (-len(phrase), phrase))
    return next((m for m in map(_named_months, longest_first) if m and 1 <= m <= 36), None)


def _interval_months(cells: Cells) -> str:
    def months(text: str) -> float | None:
        if text.strip() in BLANKS:
            return None
        if re.fullmatch(r"\s*\d+(\.0*)?\s*", text) and 0 < float(text) < 400:
            is_days = mentions(cells.headers["interval"], ["days"]) or float(text) in (30, 90, 365)
            return (
                round(float(text) / MONTH_DAYS) or float(text) / MONTH_DAYS
                if is_days
                else float(text)
            )
        if found := _named_months(text):
            return found
        raise ChurnError(
            f"{cells.where('interval')}: {text[:40]!r} is no billing interval. Write such as "
            "`month`, `year` or `3 months`, or ignore the column with --column interval="
        )

    if "interval" not in cells.types:
        return cells.mapped("plan", _months_of_plan, "double")
    count = f"coalesce(nullif({cells.number('interval_count', 'double')}, 0), 1)"
    return f"{cells.mapped('interval', months, 'double')} * {count}"


def _money(cells: Cells, layout: Layout, role: str | None) -> str:
    if not role:
        return "null::double"
    given = cells.number(role, "double")
    factors = [exchange_rate(cells, role), layout.is_in_minor_units and minor_unit(cells, given)]
    if role == "unit_price":
        factors.append(f"coalesce({cells.number('seats', 'double')}, 1)")
    return " * ".join([given, *(f"({factor})" for factor in factors if factor)])


def _columns(cells: Cells, layout: Layout, role: str | None) -> dict[str, str]:
    end = "ended_at" if "ended_at" in cells.types else "cancelled_at"
    end_text = cells.filled(end) if cells.types.get(end) == "VARCHAR" else "null::varchar"
    no_days = [text for text in cells.distinct(end_text) if _NO_DAY.fullmatch(text)]
    return {
        "given_id": identifiers.customer_id(cells, zero_is_nobody="email" in cells.types),
        "email": identifiers.email(cells),
        "name": identifiers.name(cells),
        "subscription_id": cells.code("subscription_id"),
        # A 0 for "no day" must not be read as a second of 1970.
        **{name: f"nullif({cells.day(name)}, date '1970-01-01')" for name in _DAYS},
        "start_text": cells.filled("started_at"),
        "end_text": render("unless_among", text=end_text, among=no_days),
        "status": cells.mapped("status", _status, "varchar"),
        **{
            name: f"coalesce({cells.mapped(name, lambda text: word(text) in YES)}, false)"
            for name in ("is_trial", "ends_with_period")
        },
        "plan": cells.filled("plan"),
        "seats": cells.number("seats", "double"),
        "interval_months": _interval_months(cells),
        "price": _money(cells, layout, role),
        "price_text": cells.filled(role or "price"),
    }


def _export_day(db: Warehouse) -> date:
    """A status is known as of this day, and no earlier."""
    starts = "select started_at, count(*) as starts from subscription_rows group by 1"
    per_day = {row["started_at"]: row["starts"] for row in db.rows(starts) if row["started_at"]}
    return last_ordinary_day(per_day) if per_day else date.today()


def land_subscriptions(
    db: Warehouse, tables: Sequence[Table], settings: Reading, people: People
) -> Account:
    layouts = [subscription_layout(table, settings.columns) for table in tables]
    account, headers, consents, positions = main_columns(tables, layouts, settings)
    role = next((name for name in _MONEY if name in headers), None)
    if len(headers.keys() & set(_MONEY)) > 1:
        raise ChurnError(
            f"{account.file} give their prices in different ways. Export them in one layout."
        )
    files.stack(db, tables, positions)
    cells = Cells(db, settings, account.file, headers)
    account.kind, account.id_type = "subscriptions", cells.types.get("customer_id")
    columns = _columns(cells, layouts[0], role) | consent_columns(cells, consents)
    columns |= other_columns.typed(cells, account.carried)
    account.currency = currency_of(cells, role)
    cells_query = render("typed_cells", columns=columns, source=cells.source())
    db.scratch("subscription_rows", cells_query)
    context = {"has": headers, "export_day": _export_day(db), "carried": account.carried}
    db.land("transactions", render("subscriptions", **context, has_several_files=len(tables) > 1))
    if consents or headers.keys() & {"email", "name", "first_name", "last_name"}:
        people.add("subscription_rows", "transactions", "started_at", consents)
    if not role:
        account.notes.append("No prices, so no money. Name them with --column price=HEADER.")
    return account


def finish_subscriptions(db: Warehouse, settings: Reading, account: Account) -> None:
    table = db.landed("transactions")
    account.close(db, table, settings)
    db.discard("transactions", "problem is not null")
    (shape,) = db.rows(render("subscription_shape", table=table))
    has_terms = account.columns.keys() & {"interval", "plan", "mrr"}
    if (shape["short_share"] or 0) > 0.9 and not (settings.kind or has_terms):
        raise ChurnError(
            f"{account.file}: nearly every row ends within weeks, as bookings do. If they are "
            "orders, name their date with --column ordered_at=HEADER, or else use "
            "--set kind=subscriptions."
        )
    if shape["unpaid_ended"] > 0.5 and shape["unpaid_running"] < 0.25:
        header = next(account.columns[role] for role in _MONEY if role in account.columns)
        raise ChurnError(
            f"{account.file}: `{header}` is 0 or blank for most who have left, so it says what "
            "they pay today. Name the price that they paid with --column price=HEADER, or go "
            "without money with --column mrr= --column price= --column unit_price="
        )
    if shape["ended_trials"] >= 20 and shape["continued_trials"] < 0.02 * shape["ended_trials"]:
        raise ChurnError(
            f"{account.file}: no trial in `{account.columns['is_trial']}` is followed by a paid "
            "row, so it says who is on trial today. Give each trial's end with --column "
            "trial_end=HEADER, and ignore that column with --column is_trial="
        )
    if shape["unpriced"] and account.columns.keys() & set(_MONEY):
        rows = counted(shape["unpriced"], "row")
        account.notes.append(f"No price on {rows}, which so count toward no MRR, value or action.")
    if shape["has_intervals"] and "interval" not in account.columns:
        account.notes.append(
            "Billing intervals are from the plans' names or the rows' lengths, and else monthly."
        )
    if not shape["has_intervals"]:
        account.notes.append(
            "No billing intervals, so all are taken as monthly. If some are not, name the column "
            "with --column interval=HEADER."
        )

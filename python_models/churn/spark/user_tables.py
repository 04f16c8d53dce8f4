"""Reads a user's Spark tables as views. They are typed already, so little needs working out."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow.parquet
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession, functions

from churn.errors import ChurnError
from churn.landing.account import Account, tally
from churn.landing.attributes import SAMPLE_ROWS
from churn.landing.calendar import ordinary_range
from churn.landing.cells import BLANKS, NO
from churn.landing.columns import companion_layout, order_layout
from churn.landing.contacts import CONTACT_ROLES
from churn.landing.customers import land_customers
from churn.landing.events import REQUIRED_ROLES, event_type
from churn.landing.orders import NO_AMOUNTS, guest_ids
from churn.settings import Settings, is_table_name
from churn.spark.engine import identifier, text_literal
from churn.sql import Connection, render, rows, scalar

_MOST_KINDS = 1000
_ORDER_ROLES = {
    *("customer_id", "ordered_at", "amount", "unit_price", "quantity", "order_id", "product_id"),
    *("category", "channel", "discount", "status", *CONTACT_ROLES),
}


@dataclass(frozen=True)
class TableQueries:
    """One table's account, and the queries for its parts."""

    account: Account
    accepted: str
    set_aside: str
    contacts: str | None


class _Table:
    def __init__(self, db: SparkSession, settings: Settings, role: str) -> None:
        self.db, self.settings, (self.name, *others) = db, settings, getattr(settings, role)
        self.account = Account(role, self.name)
        if others or not is_table_name(self.name):
            raise ChurnError(
                f"Setting `{role}`: give files for every input, or one table for each."
            )
        try:
            self.frame = db.table(self.name)  # this also proves that the name is only a name
            self.headers = self.frame.columns
        except PySparkException as error:
            raise ChurnError(
                f"There is no file {self.name}, and Spark cannot read it as a table "
                f"({error.getCondition()}). Name it as schema.table, or as parquet.`FOLDER`."
            ) from None

    def cell(self, header: str) -> str:
        return identifier(self.db, header)

    def kinds(self, role: str) -> list[str]:
        if not (header := self.account.columns.get(role)):
            return []
        column = self.frame.select(self.frame[self.cell(header)].cast("string")).dropna()
        found = [text for (text,) in column.distinct().limit(_MOST_KINDS + 1).collect()]
        if len(found) > _MOST_KINDS:
            raise ChurnError(
                f"{self.name}: `{header}` has too many values to be the {role}. "
                "Name another column with --column."
            )
        return found

    def judged(self, also_blank: tuple[str, ...] = (), **context: Any) -> str:
        """The query for every row, with the `problem` that keeps it out, if any."""
        roles, types = self.account.columns, dict(self.frame.dtypes)
        for role in roles.keys() & {"ordered_at", "occurred_at", "valid_from"}:
            if not types[roles[role]].startswith(("date", "timestamp", "string", "varchar")):
                raise ChurnError(
                    f"{self.name}: `{roles[role]}` is of type {types[roles[role]]}. "
                    "Make a view in which it is a date."
                )
        cells = {role: self.cell(header) for role, header in roles.items()}
        if types.get(roles.get("customer_id", "")) in ("float", "double"):
            cells["customer_id"] = f"try_cast({cells['customer_id']} as bigint)"
        return render(
            f"table_{self.account.role}",
            source=self.name,
            cells=cells,
            literal=lambda text: text_literal(self.db, text),
            blanks=BLANKS,
            guests=also_blank,
            noes=sorted(NO),
            **context,
        )

    def queries(self, judged: str, columns: str, newest: str = "null") -> TableQueries:
        account = self.account
        totals = rows(self.db, render("table_problems", judged=judged))
        problems = [total | {"first_file": self.name} for total in totals if total["reason"]]
        account.rows_read = sum(total["rows"] for total in totals if not total["reason"])
        tally(account, problems, account.columns, self.settings)
        names = (text_literal(self.db, text) for text in (account.role, self.name))
        has_contacts = account.role != "events" and CONTACT_ROLES & account.columns.keys()
        return TableQueries(
            account,
            accepted=f"select {columns} from ({judged}) where problem is null",
            set_aside=render("table_set_aside", judged=judged, names=list(names)),
            contacts=render(
                "contacts",
                rows=f"({judged})",
                newest=newest,
                priority=1 if account.role == "customers" else 2,
            )
            if has_contacts
            else None,
        )


def orders(db: SparkSession, settings: Settings) -> TableQueries:
    table = _Table(db, settings, "transactions")
    layout = order_layout(table, settings.columns)
    table.account.columns = roles = layout.headers(table)
    if layout.source or (layout.may_repeat_amount and not settings.columns.get("amount")):
        raise ChurnError(
            f"{table.name} may repeat an order's total on its lines, or give it in cents. "
            "Make a view with only the columns to use, and each row's own revenue as `amount`."
        )
    for role in sorted(roles.keys() - _ORDER_ROLES):
        raise ChurnError(
            f"{table.name}: `{roles[role]}` looks like the {role}, and a table's amounts are taken "
            "as they stand. Make a view with each row's own revenue as `amount`, in one currency. "
            f"If the column changes nothing, add --column {role}= to ignore it."
        )
    unused = [header for header in table.headers if header not in roles.values()]
    table.account.unused_columns = dict.fromkeys(unused, "not used")
    if not layout.amount_role:
        table.account.notes.append(NO_AMOUNTS)
    void = [text for text in table.kinds("status") if layout.meaning_of_status(text) == "void"]
    guests = guest_ids(roles, is_ours="customer_id" in table.headers)

    judged = table.judged(guests, void=void, span=None)
    per_day = f"select order_date, count(*) from ({judged}) where problem is null group by all"
    if counts := {day: count for day, count in db.sql(per_day).collect()}:  # noqa: C416
        judged = table.judged(guests, void=void, span=ordinary_range(counts))
    unused_cells = "email, name, do_not_contact, problem, problem_value"
    return table.queries(judged, f"* except ({unused_cells})", "order_date")


def customers(db: SparkSession, local: Connection, settings: Settings) -> TableQueries:
    """A sample goes through the reader of files, which decides what may be a feature."""
    table = _Table(db, settings, "customers")
    chance = functions.xxhash64(*map(table.cell, table.headers))
    sample = table.frame.orderBy(chance).limit(SAMPLE_ROWS).toArrow()
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, re.sub(r"\W+", "_", table.name)[-80:] + ".parquet")
        pyarrow.parquet.write_table(sample, file)
        table.account = land_customers(local, settings.model_copy(update={"customers": (file,)}))
    table.account.file = table.name
    local.execute("truncate landed.contacts")
    types = {c["column_name"]: c["column_type"] for c in rows(local, "describe landed.customers")}
    attributes = {
        row["column_name"]: (table.cell(row["header"]), types[row["column_name"]])
        for row in rows(local, "from landed.attributes")
    }
    columns = ", ".join(["customer_id", "valid_from", *attributes])
    queries = table.queries(
        table.judged(attributes=attributes), f"distinct {columns}", "valid_from"
    )
    days = f"select 1 from ({queries.accepted}) group by customer_id, valid_from"
    if clashes := scalar(db, f"select count(*) from ({days} having count(*) > 1)"):
        raise ChurnError(
            f"{table.name} repeats {clashes:,} customers with other values. Keep one row per "
            "customer, or date the rows in a `valid_from` column."
        )
    return queries


def events(db: SparkSession, settings: Settings) -> TableQueries:
    table = _Table(db, settings, "events")
    layout = companion_layout(table, "events", settings.columns, REQUIRED_ROLES)
    table.account.columns = layout.headers(table)
    types = {text: kind for text in table.kinds("event_type") if (kind := event_type(text))}
    return table.queries(table.judged(types=types), "customer_id, event_date, event_type, value")

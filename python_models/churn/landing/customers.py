"""Lands a table of customers: the companion of an order log, or the rows of a labelled table."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from churn.errors import ChurnError
from churn.landing import files
from churn.landing.account import Account, record_set_aside
from churn.landing.attributes import Attribute, free_columns, named, read_attribute
from churn.landing.cells import Cells, word
from churn.landing.columns import companion_layout, header_score
from churn.landing.contacts import contact_columns, land_contacts
from churn.landing.files import Table
from churn.settings import Reading
from churn.sql import Connection, create_table, render, rows, scalar

# Exports repeat these on a customer's every row, dated or not.
_LIFETIME = re.compile(
    "lifetime|total(spent|spend|orders)|orders?count|last(order|purchase)|^c?ltv$"
)


@dataclass
class CustomerTable:
    db: Connection
    tables: Sequence[Table]
    cells: Cells
    attributes: list[Attribute]
    account: Account

    @classmethod
    def read(
        cls,
        db: Connection,
        settings: Reading,
        tables: Sequence[Table],
        roles: Sequence[Mapping[str, int]],
    ) -> "CustomerTable":
        free, positions = free_columns(tables, roles)
        files.stack(db, tables, positions)
        headers = {
            r: t.headers[at] for t, its in zip(tables, roles, strict=True) for r, at in its.items()
        }
        cells = Cells(db, settings, files.described(tables), headers | free)
        attributes = [read_attribute(cells, column) for column in free]
        return cls(db, tables, cells, attributes, Account("customers", cells.file, columns=headers))

    def judge(self, remedy_for_repeats: str, **more: str) -> None:
        """Types every row into `customer_rows`, and accounts for those that cannot be used."""
        cells, values = self.cells, {a.column: a.expression for a in self.attributes}
        everything = ", ".join(cells.text(column) for column in cells.headers)
        columns = {
            "customer_id": cells.customer(),
            "valid_from": cells.day("valid_from"),
            "date_text": cells.filled("valid_from"),
            "is_blank": f"coalesce({everything}) is null",
            **contact_columns(cells),
            **values,
            **more,
        }
        is_labelled = "is_churned" in more
        self.db.execute(
            render("customer_rows", columns=columns, source=cells.source(), is_labelled=is_labelled)
        )
        compared = ", ".join([*values, "is_churned" if is_labelled else "valid_from"])
        for clash in rows(self.db, render("repeated_customers", values=compared)):
            raise ChurnError(
                f"{self.tables[clash['file_number']].name}: row {clash['file_row']} repeats an "
                f"earlier row's customer with other values. {remedy_for_repeats}"
            )
        self.account.rows_read = scalar(
            self.db, "select count(*) from customer_rows where problem is null"
        )
        record_set_aside(self.db, self.account, self.tables, cells, "customer_rows")
        for attribute in self.attributes:
            self._note_unread_numbers(attribute)
        land_contacts(self.db, cells, "customer_rows", newest="valid_from", priority=1)

    def _note_unread_numbers(self, attribute: Attribute) -> None:
        unread = self.cells.unread.get(attribute.column)
        if unread:
            self.account.notes.append(
                f"`{attribute.header}` is numeric; cells like '{min(unread)[:40]}' are gaps."
            )

    def store(self, features: Collection[Attribute], *, is_dated: bool) -> None:
        kept = [a for a in self.attributes if a.unfit != "empty"]
        listed = ", ".join(["customer_id", "valid_from", *(a.column for a in kept)])
        self.db.execute(
            f"create or replace table landed.customers as "
            f"select {listed} from customer_rows where problem is null"
        )
        types = {
            "column_name": "varchar",
            "header": "varchar",
            "is_dated": "boolean",
            "is_feature": "boolean",
        }
        records = [
            dict(zip(types, (a.column, a.header, is_dated, a in features), strict=True))
            for a in kept
        ]
        create_table(self.db, "landed.attributes", types, records)
        self.account.unused_columns |= {
            a.header: f"{a.unfit}, so not a feature" for a in self.attributes if a.unfit
        }


def land_customers(db: Connection, settings: Reading) -> Account:
    score = header_score("customers", settings.columns.values())
    required = [("customer_id", "email")]
    with files.opened(db, settings.customers, settings, score) as tables:
        roles = [
            companion_layout(t, "customers", settings.columns, required).positions for t in tables
        ]
        table = CustomerTable.read(db, settings, tables, roles)
    table.judge("Keep one row per customer, or date the rows in a `valid_from` column.")

    fixed = [
        named(table.attributes, name, "fixed_attributes", table.cells.file)
        for name in settings.fixed_attributes
    ]
    is_dated = bool(scalar(db, "select count(valid_from) from customer_rows"))
    table.attributes = [
        replace(a, unfit="describes today") if _LIFETIME.search(word(a.header)) else a
        for a in table.attributes
    ]
    features = [a for a in table.attributes if not a.unfit and (is_dated or a in fixed)]
    if settings.trained_attributes is not None:
        features = [a for a in features if a.column in settings.trained_attributes]
    for attribute in table.attributes:
        if not (attribute.unfit or is_dated or attribute in fixed):
            table.account.unused_columns[attribute.header] = (
                "undated, so it may describe today; a feature only if listed in fixed_attributes"
            )
    table.store(features, is_dated=is_dated)
    if is_dated:
        undated = scalar(db, "select count(*) from landed.customers where valid_from is null")
        if undated:
            table.account.notes.append(f"{undated:,} rows have no valid_from, and feed no feature.")
    return table.account

"""What was read from each file, and what was not."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from churn.errors import ChurnError
from churn.landing.cells import Cells
from churn.landing.files import Table
from churn.settings import Reading
from churn.sql import Connection, literal, render, rows

# Reasons for setting a row aside that mean the file is damaged or misread, with the role at fault.
UNREADABLE = {
    "more cells than the header": (),
    "no readable date": ("ordered_at", "occurred_at", "valid_from"),
    "no readable amount": ("amount", "total", "unit_price"),
    "no readable label": ("label",),
}


@dataclass
class Account:
    """The lines of one input's account, in the order they are shown."""

    role: str
    file: str
    rows_read: int = 0
    source: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    unused_columns: dict[str, str] = field(default_factory=dict)
    set_aside: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def lines(self) -> list[tuple[str, str]]:
        """(topic, sentence) pairs, for the terminal and the `data_account` mart."""
        source = f", a {self.source} export" if self.source else ""
        by_reason: dict[str, list[str]] = {}
        for header, reason in self.unused_columns.items():
            by_reason.setdefault(reason, []).append(header)
        return [
            ("file", f"{self.file}{source}: {self.rows_read:,} rows"),
            *(("column", f"{role}: {header}") for role, header in self.columns.items()),
            *(("left out", f"{', '.join(names)}: {why}") for why, names in by_reason.items()),
            *(("set aside", f"{counted(n, 'row')}: {why}") for why, n in self.set_aside.items()),
            *(("note", note) for note in self.notes),
        ]


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def record_set_aside(
    db: Connection, account: Account, tables: Sequence[Table], cells: Cells, judged: str
) -> None:
    """Files the rows of `judged` that have a `problem`."""
    files = ", ".join(literal(table.name) for table in tables)
    db.execute(render("set_aside", role=literal(account.role), files=files, judged=judged))
    problems = rows(db, render("set_aside_counts", role=literal(account.role)))
    tally(account, problems, cells.headers, cells.settings)


def tally(
    account: Account, problems: list[dict[str, Any]], headers: Mapping[str, str], settings: Reading
) -> None:
    """Counts the rows that were set aside, and stops if too many are unreadable."""
    account.set_aside = {problem["reason"]: problem["rows"] for problem in problems}
    account.rows_read += sum(account.set_aside.values())

    unreadable = [problem for problem in problems if problem["reason"] in UNREADABLE]
    count = sum(problem["rows"] for problem in unreadable)
    if count > max(settings.max_unreadable_share * account.rows_read, 0):
        worst = unreadable[0]
        roles = [role for role in UNREADABLE[worst["reason"]] if role in headers]
        column = f" in `{headers[roles[0]]}`" if roles else ""
        example = f": '{worst['first_value'][:60]}'" if worst["first_value"] else ""
        place = f"first in row {worst['first_row']}" if worst["first_row"] else "such as"
        hint = " A label is 0 or 1, yes or no, or true or false." if roles == ["label"] else ""
        raise ChurnError(
            f"{worst['first_file']}: {worst['rows']:,} of {account.rows_read:,} rows have "
            f"{worst['reason']}{column}, {place}{example}.{hint} "
            "Correct them, "
            "name another column with --column, or raise max_unreadable_share to skip them."
        )

"""Turns columns of the view `raw` into typed SQL expressions.

Python reads each distinct text once, and SQL joins the result back to the rows.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from churn.ingest.amounts import LARGEST, read_numbers
from churn.ingest.dates import read_dates
from churn.settings import Reading
from churn.warehouse import Warehouse
from churn.warehouse.sql import listed, render

BLANKS = ("", "null", "NULL", "NaN", "nan", "NA", "N/A", "n/a", "#N/A", "\\N", "<NA>", "-")
YES = {"1", "10", "true", "t", "yes", "y"}  # as `word` spells them, so 1.0 is "10"
NO = {"0", "00", "false", "f", "no", "n"}
_NUMERIC = re.compile(r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*")
# What a plain cast reads rightly whatever the locale, and what also proves a decimal point.
_WHOLE = re.compile(r"-?[0-9]{1,13}")
_POINTED = re.compile(r"-?[0-9]{1,13}\.([0-9]{1,2}|[0-9]{4,})")


@dataclass
class Cells:
    db: Warehouse
    settings: Reading
    file: str
    headers: dict[str, str]
    joins: list[str] = field(default_factory=list)
    units: dict[str, set[str]] = field(default_factory=dict)
    unread: dict[str, set[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.types = self.db.columns("raw")

    def where(self, column: str) -> str:
        return f"{self.file}, column `{self.headers[column]}`"

    def is_numeric(self, column: str) -> bool:
        return bool(_NUMERIC.fullmatch(self.types[column]))

    def is_float(self, column: str) -> bool:
        return self.types.get(column) in ("FLOAT", "DOUBLE")

    def distinct(self, expression: str) -> list[str]:
        found = self.db.rows(f"select distinct {expression} as text from raw")
        return [row["text"] for row in found if row["text"] is not None]

    def _look_up(self, column: str, key: str, types: dict[str, str], records: list[object]) -> str:
        name = self.db.lookup(f"read_{column}", {"text": "varchar", **types}, records)
        join = f"left join {name} on {name}.text = {key}"
        self.joins = [*(j for j in self.joins if not j.startswith(f"left join {name} ")), join]
        return name

    def verbatim(self, column: str) -> str:
        return f'cast(raw."{column}" as varchar)' if column in self.types else "null::varchar"

    def text(self, column: str) -> str:
        cell = self.verbatim(column)
        if self.types.get(column) != "VARCHAR":
            return cell
        # Trimming is slow, and few cells need it.
        needs_trim = f"{cell} < '!' or {cell} >= chr(128) or {cell} like '% '"
        needs_trim += f" or ends_with({cell}, chr(160))"
        return f"case when {needs_trim} then nullif(trim({cell}), '') else {cell} end"

    def filled(self, column: str) -> str:
        """The text, or null where it only stands for a missing value."""
        text = self.text(column)
        return f"case when {text} not in ({listed(BLANKS)}) then {text} end"

    def if_unread(self, column: str, value: str) -> str:
        """The cell as an error would quote it; empty where it has a `value`, which is quicker."""
        return f"case when {value} is null then {self.filled(column)} else '' end"

    def date_text(self, column: str, day: str, *, tells_apart: bool) -> str:
        """Between files, the time of day tells one row from another. Else only errors need it."""
        return self.filled(column) if tells_apart else self.if_unread(column, day)

    def code(self, column: str) -> str:
        """The text, less the `.0` of a whole number that passed through a float column."""
        return render("code", text=self.text(column))

    def mapped(self, column: str, meaning: Callable[[str], object], kind: str = "boolean") -> str:
        if column not in self.types:
            return f"null::{kind}"
        key = self.verbatim(column)
        records: list[object] = [{"text": t, "value": meaning(t)} for t in self.distinct(key)]
        return self._look_up(column, key, {"value": kind}, records) + ".value"

    def day(self, column: str) -> str:
        if column not in self.types:
            return "null::date"
        if self.types[column].startswith(("DATE", "TIMESTAMP")):
            day = f'cast(raw."{column}" as date)'
            return f"case when {day} between date '0001-01-01' and date '9999-12-31' then {day} end"
        key = render("date_part", cell=self.verbatim(column))
        days = read_dates(self.distinct(key), self.settings.date_order, self.where(column))
        records: list[object] = [{"text": text, "value": day} for text, day in days.items()]
        return self._look_up(column, key, {"value": "date"}, records) + ".value"

    def number(self, column: str, kind: str = "decimal(18, 4)") -> str:
        if column not in self.types:
            return f"null::{kind}"
        if self.is_numeric(column):
            cell = f'raw."{column}"'
            return f"case when abs({cell}) < {LARGEST} then try_cast({cell} as {kind}) end"
        key, mark = self.verbatim(column), self.settings.decimal_mark
        texts = [text for text in self.distinct(key) if not _WHOLE.fullmatch(text)]
        pointed = {text for text in texts if _POINTED.fullmatch(text)}
        others = [text for text in texts if text not in pointed]
        numbers = read_numbers(others, mark, self.where(column), len(pointed))
        if pointed and (mark == "," or len(pointed) < len(others)):
            numbers = read_numbers(texts, mark, self.where(column))
        self.units[column] = {number.unit for number in numbers.values() if number.unit}
        self.unread[column] = {
            text for text, n in numbers.items() if n.value is None and text.strip() not in BLANKS
        }
        records: list[object] = [{"text": text, **vars(n)} for text, n in numbers.items()]
        name = self._look_up(column, key, {"value": kind, "unit": "varchar"}, records)
        return f"case when {name}.text is null then try_cast({key} as {kind}) else {name}.value end"

    def source(self) -> str:
        return "\n".join(["raw", *self.joins])

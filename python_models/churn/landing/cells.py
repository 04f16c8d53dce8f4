"""Turns columns of the view `raw` into typed SQL expressions.

Python reads each distinct text once, and SQL joins the result back to the rows.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field

from churn.errors import ChurnError
from churn.landing.amounts import LARGEST, read_numbers
from churn.landing.dates import read_dates
from churn.landing.files import raw_types
from churn.settings import Reading
from churn.sql import Connection, literal, render, typed_rows

BLANKS = ("", "null", "NULL", "NaN", "nan", "NA", "N/A", "n/a", "#N/A", "\\N", "<NA>", "-")
YES = {"1", "10", "true", "t", "yes", "y"}  # as `word` spells them, so 1.0 is "10"
NO = {"0", "00", "false", "f", "no", "n"}
_NUMERIC = re.compile(r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*")
# What a plain cast reads rightly whatever the locale, and what also proves a decimal point.
_WHOLE = re.compile(r"-?[0-9]{1,13}")
_POINTED = re.compile(r"-?[0-9]{1,13}\.([0-9]{1,2}|[0-9]{4,})")


def word(text: str) -> str:
    """A header or a status, without its case, spacing, accents and punctuation."""
    return "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if c.isalnum())


def words_of(text: str) -> list[str]:
    return [word(part) for part in re.findall(r"[^\W_]+", text)[:12]]


@dataclass
class Cells:
    db: Connection
    settings: Reading
    file: str
    headers: dict[str, str]
    joins: list[str] = field(default_factory=list)
    units: dict[str, set[str]] = field(default_factory=dict)
    unread: dict[str, set[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.types = raw_types(self.db)

    def where(self, column: str) -> str:
        return f"{self.file}, column `{self.headers[column]}`"

    def is_numeric(self, column: str) -> bool:
        return bool(_NUMERIC.fullmatch(self.types[column]))

    def distinct(self, expression: str) -> list[str]:
        query = f"select distinct {expression} as text from raw where text is not null"
        return [text for (text,) in self.db.execute(query).fetchall()]

    def _look_up(self, column: str, key: str, types: dict[str, str], records: list[object]) -> str:
        name = f"read_{column}"
        readings = typed_rows({"text": "varchar", **types}, records)
        self.db.execute(f"create or replace temp table {name} as {readings}")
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
        return f"case when {text} not in ({', '.join(map(literal, BLANKS))}) then {text} end"

    def if_unread(self, column: str, value: str) -> str:
        """The cell as an error would quote it; empty where it has a `value`, which is quicker."""
        return f"case when {value} is null then {self.filled(column)} else '' end"

    def date_text(self, column: str, day: str, *, tells_apart: bool) -> str:
        """Between files, the time of day tells one row from another. Else only errors need it."""
        return self.filled(column) if tells_apart else self.if_unread(column, day)

    def identifier(self, column: str, also_blank: tuple[str, ...] = ()) -> str:
        blanks = [literal(blank) for blank in BLANKS + also_blank]
        return render(
            "identifier", cell=self.verbatim(column), text=self.text(column), blanks=blanks
        )

    def customer(self) -> str:
        """The id; or the email, where there is no id or the order log knows only the email."""
        given, email = self.identifier("customer_id"), self.identifier("email")
        if not {"customer_id", "email"} <= self.types.keys():
            return f"coalesce({given}, {email})"
        known = "(select customer_id from landed.transactions)"
        by_email = f"{email} in {known} and {given} not in {known}"
        return f"if({by_email}, {email}, coalesce({given}, {email}))"

    def mapped(self, column: str, meaning: Callable[[str], object], kind: str = "boolean") -> str:
        if column not in self.types:
            return f"null::{kind}"
        key = self.verbatim(column)
        records: list[object] = [{"text": t, "value": meaning(t)} for t in self.distinct(key)]
        return self._look_up(column, key, {"value": kind}, records) + ".value"

    def opted_out(self, column: str) -> str:
        """Anything but a blank or a clear no: a wrong contact is worse than a missed one."""
        return self.mapped(column, lambda t: t.strip() not in BLANKS and word(t) not in NO)

    def day(self, column: str) -> str:
        if column not in self.types:
            return "null::date"
        if self.types[column].startswith(("DATE", "TIMESTAMP")):
            cell = f'raw."{column}"'
            return f"case when isfinite({cell}) then cast({cell} as date) end"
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

    def exchange_rate(self, amount_column: str) -> str | None:
        """Amounts in several currencies need a rate each; one currency needs none."""
        if "currency" in self.types:
            column, key = "currency", f"upper({self.filled('currency')})"
            found = {t.strip().upper() for t in self.distinct(self.verbatim("currency"))}
            found = {code for code in found if re.fullmatch(r"[A-Z]{3}|[A-Z]{0,2}[^\w\s-]", code)}
        else:
            column, key = amount_column, f"upper(read_{amount_column}.unit)"
            found = {unit.upper() for unit in self.units.get(amount_column, ())}
        if len(found) < 2:
            return None
        rates = {code.upper(): rate for code, rate in self.settings.currency_rates.items()}
        if found - rates.keys():
            example = ", ".join(f"{code}: {rates.get(code, 'RATE')}" for code in sorted(found))
            raise ChurnError(
                f"{self.where(column)} has amounts in {', '.join(sorted(found))}, which cannot be "
                f"added up. Give one unit's worth of each: --set 'currency_rates={{{example}}}'"
            )
        cases = " ".join(f"when {literal(code)} then {rate}" for code, rate in rates.items())
        return f"cast(case {key} {cases} end as double)"

    def source(self) -> str:
        return "\n".join(["raw", *self.joins])

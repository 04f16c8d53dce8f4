"""Reads ids, emails and names, and stops where a spreadsheet has rounded the ids."""

import re
from collections.abc import Iterable

from churn.errors import ChurnError
from churn.ingest.cells import BLANKS, Cells
from churn.warehouse.sql import render
from churn.words import word

# What tills and shops write where there is no customer, as `word` spells it.
_NOBODY = re.compile(
    r"(the|an?)?(guest|walkin|walkins|cash|anonymous|anon|unknown|none|nobody|noname|counter|default"
    r"|generic|retail|general|onetime|unregistered|notregistered|no|deleted|pos|misc|gast|bar"
    r"|laufkunde|laufkundschaft|consumidorfinal)(customers?|clients?|user|sales?|checkout|kunde)?"
)
_NO_EMAIL = r"^(no[-_.]?(e?mail|reply|ne)|guest|walk[-_.]?in|unknown|anonymous|na|null|dummy)@"
_SPREADSHEET_DIGITS = 15


def identifier(cells: Cells, column: str, also_blank: Iterable[str] = ()) -> str:
    if column not in cells.types:
        return "null::varchar"
    blanks = [*BLANKS, *also_blank]
    is_whole = cells.is_numeric(column) and "INT" in cells.types[column]
    context = {"cell": cells.verbatim(column), "text": cells.text(column)}
    return render("identifier", **context, code=cells.code(column), blanks=blanks, plain=is_whole)


def customer_id(cells: Cells, *, zero_is_nobody: bool) -> str:
    """Null for a guest, or for a till's word for one."""
    if "customer_id" not in cells.types:
        return "null::varchar"
    odd = _odd_ids(cells, "customer_id")
    require_unrounded(cells, "customer_id", odd)
    nobody = [each for each in odd if _NOBODY.fullmatch(word(each))]
    zeros = ["0", "0.0", "-1", "-1.0"] * zero_is_nobody
    cleaned = identifier(cells, "customer_id", [*nobody, *zeros, *cells.settings.not_customers])
    # Most exports' ids need no cleaning, which would take a second for every ten million rows.
    given = cells.verbatim("customer_id")
    changed = f"select 1 from distinct_ids as raw where {cleaned} is distinct from {given} limit 1"
    return cleaned if cells.db.rows(changed) else given


def _odd_ids(cells: Cells, column: str) -> list[str]:
    """Those that may be words or rounded numbers. It leaves the table `distinct_ids`."""
    counted = f"select {column}, count(*) as row_count from raw group by {column}"
    cells.db.scratch("distinct_ids", counted)
    return [row["id"] for row in cells.db.rows(render("odd_ids", text=cells.text(column)))]


def require_unrounded(cells: Cells, column: str, ids: Iterable[str] | None = None) -> None:
    """A spreadsheet keeps 15 digits of a number, and writes a long one as 1.03293E+19."""
    ids = sorted(_odd_ids(cells, column) if ids is None else ids)
    rounded = [each for each in ids if re.fullmatch(r"\d([.,]\d+)?[eE]\+\d+", each)]
    long = [each for each in ids if each.isdigit() and len(each) > _SPREADSHEET_DIGITS]
    zeros = [each[_SPREADSHEET_DIGITS:] for each in long if not int(each[_SPREADSHEET_DIGITS:])]
    if len(zeros) >= 0.9 * len(long) and len("".join(zeros)) >= 6:
        rounded += long
    if rounded:
        raise ChurnError(
            f"{cells.where(column)} has rounded ids, such as {rounded[0]}, so different ones look "
            "the same. Export it again with the ids as text, and do not save it in a spreadsheet."
        )


def email(cells: Cells) -> str:
    addresses = [role for role in ("email", "other_email") if role in cells.types]
    if not addresses:
        return "null::varchar"
    text = f"coalesce({', '.join(map(cells.filled, addresses))}, null)"
    return plain_email(text)


def plain_email(text: str) -> str:
    is_real = f"contains({text}, '@') and not regexp_matches(lower({text}), '{_NO_EMAIL}')"
    return f"case when {is_real} then lower({text}) end"


def name(cells: Cells) -> str:
    parts = f"concat_ws(' ', {cells.text('first_name')}, {cells.text('last_name')})"
    return f"coalesce({cells.text('name')}, nullif({parts}, ''))"


def are_names(ids: list[str]) -> bool:
    return sum(bool(re.fullmatch(r"[^\d@]+ [^\d@]+", each)) for each in ids) > len(ids) / 2


def unnamed(cell: str) -> str:
    """A cell as the account may quote it: it reaches the report, which names nobody."""
    return cell if re.fullmatch(r"[^\s@]{1,12}", cell) else "..."

"""Lists of customers as CSV, in which no cell can run as a formula."""

import csv
import re
from functools import singledispatch
from pathlib import Path

from churn.folder import Folder
from churn.sql import Connection, Session, literal, quoted, rows

# A spreadsheet runs a cell that starts with one of these.
_FORMULA = r"^(\s*[=+\-@\t\r])"


def write_csv(db: Connection, query: str, order_by: str, path: Path) -> None:
    cells = []
    for column in rows(db, f"describe {query}"):
        name = cell = quoted(column["column_name"])
        if column["column_type"] == "VARCHAR":
            defused = f"regexp_replace({name}, {literal(_FORMULA)}, '''\\1')"
            cell = f"if({name} >= 'A', {name}, {defused})"  # they all sort before the letters
        elif column["column_type"] == "DOUBLE":
            cell = f"round({name}, 4)"
        cells.append(f"{cell} as {name}")
    # Quoting every cell keeps it whole in a spreadsheet that splits on semicolons.
    query = f"select {', '.join(cells)} from ({query}) order by {order_by}"
    db.execute(f"copy ({query}) to {literal(path)} (header, force_quote *, preserve_order true)")


@singledispatch
def write_list(db: Session, query: str, order_by: str, folder: Folder, name: str) -> str:
    """Says where the list is."""
    draft = folder.fresh("publishing") / "list.csv"
    write_csv(db, query, order_by, draft)
    folder.claim([name])
    (folder.root / name).parent.mkdir(exist_ok=True)
    draft.replace(folder.root / name)
    return str(folder.root / name)


def drop_from_list(folder: Folder, name: str, customer_id: str) -> int:
    written = re.sub(_FORMULA, r"'\1", customer_id)
    with (folder.root / name).open(encoding="utf-8", newline="") as file:
        header, *lines = csv.reader(file)
    kept = [line for line in lines if line[header.index("customer_id")] != written]
    if len(kept) < len(lines):
        draft = folder.fresh("publishing") / "list.csv"
        with draft.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows([header, *kept])
        draft.replace(folder.root / name)
    return len(lines) - len(kept)

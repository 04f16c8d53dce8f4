"""Opens each supported kind of file as a table with a header."""

import csv
import gzip
import itertools
import shutil
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import TextIO

import duckdb

from churn.errors import ChurnError
from churn.settings import Reading
from churn.sql import Connection, file_literal, literal, quoted, render, rows, scalar

MAX_COLUMNS = 2_000
MAX_ROW_BYTES = 2_000_000
MAX_FILE_BYTES = 200 * 10**9
MAX_WORKBOOK_BYTES = 300 * 10**6
HEADER_SEARCH_ROWS = 50
DELIMITERS = ",;\t|"

# How many of a row's cells are column names that the caller expects.
HeaderScore = Callable[[Sequence[str]], int]
_numbers = itertools.count()


class Table(ABC):
    """One file's table. Columns go by position, so no header is ever written into SQL."""

    headers: list[str]
    is_typed = False

    def __init__(self, db: Connection, path: Path) -> None:
        self.db, self.path, self.name = db, path, path.name
        self.alias = f"file_{next(_numbers)}"

    @abstractmethod
    def _select(self, columns: Mapping[str, int]) -> str: ...

    def select(self, columns: Mapping[str, int]) -> str:
        """A query for the named columns, `file_row`, and `is_ragged` (too many cells)."""
        with _blamed_on(self.path):
            return self._select(columns)

    def _stored(self, query: str, first_row: int) -> str:
        self.db.execute(f"create or replace temp table {self.alias} as {query}")
        return f"select *, rowid + {first_row} as file_row from {self.alias}"


def _listed(columns: Mapping[str, int]) -> str:
    return ", ".join(f'c{position} as "{name}"' for name, position in columns.items())


def _open_text(path: Path, encoding: str) -> TextIO:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    return opener(path, "rt", encoding=encoding, newline="")


class Delimited(Table):
    def __init__(self, db: Connection, path: Path, text: Path, score: HeaderScore) -> None:
        super().__init__(db, path)
        self.text = text
        with _open_text(text, "utf-8-sig") as file:
            next_line = iter(lambda: file.readline(MAX_ROW_BYTES), "")
            lines = list(itertools.islice(next_line, HEADER_SEARCH_ROWS))
        if any(len(line) >= MAX_ROW_BYTES for line in lines):
            raise ChurnError(f"{self.name}: a row is over 2 MB, the limit. Drop the long column.")
        csv.field_size_limit(MAX_ROW_BYTES * HEADER_SEARCH_ROWS)
        candidates = [
            (score(cells), sum(bool(cell.strip()) for cell in cells), -row, delimiter, cells)
            for delimiter in DELIMITERS
            for row, cells in enumerate(csv.reader(lines, delimiter=delimiter))
        ]
        if not any(width for _, width, *_ in candidates):
            raise ChurnError(f"{self.name} is empty. Export it again.")
        # A title sits above the header, and data below it: the first best row is the header.
        self.score, _, above, self.delimiter, cells = max(candidates, key=lambda c: c[:3])
        self.skip, self.headers = 1 - above, [cell.strip(' "\t') for cell in cells]

    def _select(self, columns: Mapping[str, int]) -> str:
        def read(*, parallel: bool) -> str:
            query = render(
                "read_delimited",
                path=file_literal(self.text),
                compression="gzip" if self.text.suffix.lower() == ".gz" else "none",
                delimiter=literal(self.delimiter),
                skip=self.skip,
                width=len(self.headers),
                listed=_listed(columns),
                max_row_bytes=MAX_ROW_BYTES,
                parallel=parallel,
            )
            return self._stored(query, self.skip + 1)

        try:
            return read(parallel=True)
        except duckdb.Error as error:
            # DuckDB pads short rows in parallel only while no cell spans lines.
            if "parallel" not in str(error).lower():
                raise
        query = read(parallel=False)
        if row := scalar(self.db, f"select min(file_row) from ({query}) where swallows_rows"):
            raise ChurnError(f"{self.name}: row {row} opens a quote and never closes it. Close it.")
        return query


class JsonLines(Table):
    """An object within a record gives columns such as `customer.id`."""

    def __init__(self, db: Connection, path: Path) -> None:
        super().__init__(db, path)
        self.source = f"read_json_objects({file_literal(path)}, hive_partitioning = false)"
        self.keys = [
            keys for (keys,) in db.execute(render("json_keys", source=self.source)).fetchall()
        ]
        self.headers = [".".join(keys) for keys in self.keys]

    def _select(self, columns: Mapping[str, int]) -> str:
        def pointer(keys: list[str]) -> str:
            return literal("".join("/" + key.replace("~", "~0").replace("/", "~1") for key in keys))

        pointers = ", ".join(pointer(self.keys[position]) for position in columns.values())
        listed = ", ".join(f'cells[{at}] as "{name}"' for at, name in enumerate(columns, 1))
        read = f"select json_extract_string(json, [{pointers}]) as cells from {self.source}"
        return self._stored(f"select {listed}, false as is_ragged from ({read})", 1)


class Typed(Table):
    is_typed = True

    def __init__(self, db: Connection, path: Path, source: str, row_number: str) -> None:
        super().__init__(db, path)
        self.source, self.row_number = source, row_number
        described = db.execute(f"describe select * from {source}").fetchall()
        self.headers = [column[0] for column in described]
        self.types = [column[1] for column in described]

    def _column(self, position: int) -> str:
        return f"c{position}"

    def _select(self, columns: Mapping[str, int]) -> str:
        names = ", ".join(f"c{position}" for position in range(len(self.headers)))
        listed = ", ".join(f'{self._column(at)} as "{name}"' for name, at in columns.items())
        return (
            f"select {listed}, false as is_ragged, {self.row_number} as file_row "
            f"from {self.source} as stored({names})"
        )


class Parquet(Typed):
    def __init__(self, db: Connection, path: Path) -> None:
        source = f"read_parquet({file_literal(path)}, hive_partitioning = false)"
        super().__init__(db, path, source, "file_row_number + 1")

    def _column(self, position: int) -> str:
        if self.types[position] != "TIMESTAMP WITH TIME ZONE":
            return f"c{position}"
        # Parquet stores instants; the shop's own time zone survives only in Arrow's metadata.
        import pyarrow.parquet

        zone = pyarrow.parquet.read_schema(self.path).field(position).type.tz or "UTC"
        if zone[0] in "+-":
            return f"timezone('UTC', c{position}) + interval {literal(zone.lstrip('+'))}"
        return f"timezone({literal(zone)}, c{position})"


def _choose(path: Path, kind: str, names: Sequence[str], wanted: str | None) -> str:
    if wanted in names or (wanted is None and len(names) == 1):
        return wanted or names[0]
    raise ChurnError(f"{path.name}: name the {kind} to read with --table: {', '.join(names)}.")


def _database_table(db: Connection, path: Path, wanted: str | None) -> Table:
    alias = f"attached_{next(_numbers)}"
    db.execute(f"attach {literal(path)} as {alias} (read_only)")
    found = {
        (f"{schema}.{name}" if schema != "main" else name): (schema, name)
        for schema, name in db.execute(
            "select table_schema, table_name from information_schema.tables "
            f"where table_catalog = '{alias}' order by all"
        ).fetchall()
    }
    parts = found[_choose(path, "table", list(found), wanted)]
    return Typed(db, path, ".".join([alias, *map(quoted, parts)]), "row_number() over ()")


def _cell_text(cell: object) -> object:
    if isinstance(cell, float):
        # Never three decimals, which could be read as thousands.
        return int(cell) if cell.is_integer() else f"{cell:.10f}"
    return cell.isoformat() if isinstance(cell, date) else cell


def _sheet(db: Connection, path: Path, wanted: str | None, score: HeaderScore, to: Path) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    sheets = {}
    try:
        with CalamineWorkbook.from_path(path) as workbook:
            for name in workbook.sheet_names:
                cells = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
                if cells:
                    text = to / f"{next(_numbers)}.csv"
                    with text.open("w", encoding="utf-8", newline="") as file:
                        csv.writer(file).writerows(map(_cell_text, row) for row in cells)
                    sheets[name] = Delimited(db, path, text, score)
    except CalamineError as error:
        raise ChurnError(
            f"{path.name} is not a readable workbook ({error}). Save it again."
        ) from None
    if not sheets:
        raise ChurnError(f"{path.name} is empty. Export it again.")
    likely = [name for name, sheet in sheets.items() if wanted is None and sheet.score >= 2]
    return sheets[_choose(path, "sheet", likely or list(sheets), wanted)]


@contextmanager
def _blamed_on(path: Path) -> Iterator[None]:
    try:
        yield
    except (UnicodeError, duckdb.Error, OSError, EOFError, csv.Error) as error:
        if isinstance(error, UnicodeError) or "invalid unicode" in str(error).lower():
            problem = "its text is in another encoding. Save it as UTF-8, or name the encoding, "
            problem += "such as --set encoding=cp1252 or --set encoding=utf-16."
        elif "maximum line size" in str(error).lower():
            problem = "a row is over 2 MB, the limit. Close its quotes, or drop the long column."
        else:
            # Later lines of DuckDB's message quote the user's rows.
            problem = f"cannot read it ({str(error).splitlines()[0]}). Export it again."
        raise ChurnError(f"{path.name}: {problem}") from None


_KINDS = {
    "text": (".csv", ".tsv", ".txt"),
    "parquet": (".parquet", ".pq"),
    "json": (".jsonl", ".ndjson", ".json"),
    "workbook": (".xlsx", ".xlsm", ".xls", ".ods"),
    "database": (".duckdb", ".ddb", ".db"),
}


def _kind(path: Path) -> str | None:
    name = path.name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix or (".csv" if name.endswith(".gz") else "")
    return next((kind for kind, suffixes in _KINDS.items() if suffix in suffixes), None)


def _files(names: Sequence[str]) -> list[Path]:
    found = []
    for path in map(Path, names):
        if path.is_dir():
            inside = [
                file
                for file in sorted(path.iterdir())
                if file.is_file() and _kind(file) and not file.name.startswith((".", "~$"))
            ]
            if not inside:
                raise ChurnError(f"{path} holds no CSV, Parquet, JSON Lines or xlsx file.")
            found += inside
        elif path.exists():
            found.append(path)
        else:
            raise ChurnError(f"There is no file {path}. Check the name and the folder.")
    return list(dict.fromkeys(found))


def _open(
    db: Connection, path: Path, settings: Reading, score: HeaderScore, scratch: Path
) -> Table:
    kind = _kind(path)
    limit = MAX_WORKBOOK_BYTES if kind == "workbook" else MAX_FILE_BYTES
    if path.stat().st_size > limit:
        raise ChurnError(f"{path.name} is over {limit // 10**6:,} MB, the limit. Split it.")
    if kind == "parquet":
        return Parquet(db, path)
    if kind == "json":
        return JsonLines(db, path)
    if kind == "database":
        return _database_table(db, path, settings.table)
    if kind == "workbook":
        return _sheet(db, path, settings.table, score, scratch)
    text = path
    if settings.encoding != "utf-8":
        text = scratch / f"{next(_numbers)}.csv"
        with (
            _open_text(path, settings.encoding) as source,
            text.open("w", encoding="utf-8", newline="") as target,
        ):
            shutil.copyfileobj(source, target)
    return Delimited(db, path, text, score)


@contextmanager
def opened(
    db: Connection, names: Sequence[str], settings: Reading, score: HeaderScore
) -> Iterator[list[Table]]:
    with tempfile.TemporaryDirectory() as scratch:
        tables = []
        for path in _files(names):
            with _blamed_on(path):
                table = _open(db, path, settings, score, Path(scratch))
            if len(table.headers) > MAX_COLUMNS:
                raise ChurnError(f"{path.name} has over {MAX_COLUMNS:,} columns, the limit.")
            tables.append(table)
        yield tables


def stack(db: Connection, tables: Sequence[Table], columns: Sequence[Mapping[str, int]]) -> None:
    """Makes the view `raw`: every file's rows, with `file_number` counting from 0."""
    parts = [
        f"select *, {number} as file_number from ({table.select(chosen)})"
        for number, (table, chosen) in enumerate(zip(tables, columns, strict=True))
    ]
    db.execute(f"create or replace temp view raw as {' union all by name '.join(parts)}")
    if not scalar(db, "select count(*) from (from raw limit 1)"):
        raise ChurnError(f"{described(tables)} has a header but no rows. Export it again.")


def raw_types(db: Connection) -> dict[str, str]:
    return {row["column_name"]: row["column_type"] for row in rows(db, "describe raw")}


def described(tables: Sequence[Table]) -> str:
    others = len(tables) - 1
    return tables[0].name + (f" and {others} more" if others else "")

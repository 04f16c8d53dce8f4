"""The history folder: plain Parquet and JSON files, each replaced whole. See docs/schedule.md."""

import json
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, Literal, get_args

from churn.errors import ChurnError
from churn.folder import replacing
from churn.warehouse import Warehouse

FORMAT_VERSION = 2
# These have a row per customer. On Spark they are its tables, and the rest stay files.
TableKind = Literal["scores", "changes", "campaigns", "aliases", "opt_outs"]
TABLE_KINDS: tuple[TableKind, ...] = get_args(TableKind)
Kind = TableKind | Literal["runs", "readings", "models", "keys"]


def _load(path: Path) -> Any:
    try:
        return json.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError):
        raise ChurnError(f"{path} is missing or damaged. Restore it from a backup.") from None


def _dump(path: Path, content: Any) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(content, default=str), encoding="utf-8")


@dataclass(frozen=True)
class Store:
    root: Path

    def __post_init__(self) -> None:
        if self.version > FORMAT_VERSION:
            raise ChurnError(
                f"{self.root} is in format {self.version}, from a newer churn. Upgrade churn."
            )

    @property
    def version(self) -> int:
        marker = self.root / "format.json"
        return int(_load(marker)["version"]) if marker.exists() else FORMAT_VERSION

    def mark(self, *, is_upgraded: bool = False) -> None:
        if is_upgraded or not (self.root / "format.json").exists():
            _dump(self.root / "format.json", {"version": FORMAT_VERSION})

    def path(self, kind: Kind, name: object) -> Path:
        return self.root / kind / f"{name}.{'parquet' if kind in TABLE_KINDS else 'json'}"

    def days(self, kind: Kind, until: date | None = None) -> list[date]:
        days = (date.fromisoformat(path.stem) for path in (self.root / kind).glob("[!.]*.json"))
        return sorted(day for day in days if until is None or day <= until)

    def read(self, kind: Kind, name: object) -> Any:
        return _load(self.path(kind, name))

    def write(self, kind: Kind, name: object, content: Any) -> None:
        self.mark()
        _dump(self.path(kind, name), content)

    def names(self, db: Warehouse, kind: TableKind) -> list[str]:
        return db.kept_names(self.root / kind)

    def table(self, db: Warehouse, kind: TableKind, names: Iterable[object]) -> str:
        """What follows `from` to read the rows kept under these names."""
        return db.kept(self.path(kind, name) for name in names)

    def whole(self, db: Warehouse, kind: TableKind) -> str | None:
        names = self.names(db, kind)
        return self.table(db, kind, names) if names else None

    def keep(self, db: Warehouse, kind: TableKind, name: object, query: str) -> None:
        self.mark()
        db.keep(self.path(kind, name), query)

    def clear(self, db: Warehouse) -> None:
        for kind in TABLE_KINDS:
            db.drop_kept(self.root / kind)
        shutil.rmtree(self.root, ignore_errors=True)

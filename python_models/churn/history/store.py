"""The history folder: plain Parquet and JSON files, each replaced whole. See docs/schedule.md."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, Literal, Self, get_args

import duckdb

from churn.engine import folder_of, landed
from churn.errors import ChurnError
from churn.folder import Folder
from churn.sql import Session, scalar

FORMAT_VERSION = 1
TableKind = Literal["scores", "changes", "campaigns"]  # these have a row per customer
TABLE_KINDS: tuple[TableKind, ...] = get_args(TableKind)
Kind = TableKind | Literal["runs", "readings", "models"]


@dataclass(frozen=True)
class Store:
    root: Path

    def __post_init__(self) -> None:
        marker = self.root / "format.json"
        if marker.exists() and (version := self._load(marker)["version"]) > FORMAT_VERSION:
            raise ChurnError(
                f"{self.root} is in format {version}, from a newer churn. Upgrade churn."
            )

    @classmethod
    def of(cls, db: Session) -> Self:
        """The store that a dbt build on this connection belongs to."""
        folder = folder_of(db)
        if scalar(db, f"select is_subset from {landed(db, 'settings')}"):
            folder = Folder(folder.root.parent.parent)  # it is built in work/subset
        return cls(folder.history)

    def path(self, kind: Kind, name: object) -> Path:
        return self.root / kind / f"{name}.{'parquet' if kind in TABLE_KINDS else 'json'}"

    def paths(self, kind: Kind) -> list[Path]:
        return sorted((self.root / kind).glob(f"[!.]*{self.path(kind, 'any').suffix}"))

    def days(self, kind: Kind, until: date | None = None) -> list[date]:
        days = (date.fromisoformat(path.stem) for path in self.paths(kind))
        return [day for day in days if until is None or day <= until]

    @staticmethod
    def _load(path: Path) -> Any:
        try:
            return json.loads(path.read_text(encoding="utf-8"))
        except (OSError, ValueError):
            raise ChurnError(f"{path} is missing or damaged. Restore it from a backup.") from None

    def read(self, kind: Kind, name: object) -> Any:
        return self._load(self.path(kind, name))

    @contextmanager
    def replacing(self, path: Path) -> Iterator[Path]:
        # One draft name, so whatever a killed run left behind is overwritten.
        draft, marker = self.root / ".draft", self.root / "format.json"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if not marker.exists():
                draft.write_text(json.dumps({"version": FORMAT_VERSION}), encoding="utf-8")
                draft.replace(marker)
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            draft.replace(path)
        except (OSError, duckdb.IOException) as error:
            draft.unlink(missing_ok=True)
            raise ChurnError(f"Cannot write {path}: {error}. Make room, and run again.") from None

    def write(self, kind: Kind, name: object, content: Any) -> None:
        with self.replacing(self.path(kind, name)) as draft:
            draft.write_text(json.dumps(content, default=str), encoding="utf-8")

    def drop_readings(self, day: date) -> None:
        for path in self.paths("readings"):
            if path.stem.startswith(str(day)):
                path.unlink()

    def clear(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)

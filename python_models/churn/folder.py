"""The output folder: what lives where, and which files are ours to replace."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from filelock import FileLock, Timeout

from churn.errors import ChurnError

DATABASE, REPORT, CONTACTS, PARQUET = "churn.duckdb", "report.html", "contacts.csv", "parquet"
HISTORY, CAMPAIGNS, SUBSET = "history", "campaigns", "subset.csv"


@dataclass(frozen=True)
class Folder:
    target: ClassVar[str] = "duckdb"
    last_published: ClassVar[str] = DATABASE

    root: Path

    @classmethod
    def of_working_file(cls, path: str) -> "Folder":
        return cls(Path(path).resolve().parent.parent)

    @property
    def results(self) -> str:
        return f"{self.root}: {REPORT}, {DATABASE}, {CONTACTS} and {PARQUET}/"

    @property
    def for_subset(self) -> "Folder":
        """Where a file with only some of the customers is scored."""
        return Folder(self.work / "subset")

    @property
    def history(self) -> Path:
        return self.root / HISTORY

    @property
    def work(self) -> Path:
        return self.root / "work"

    @property
    def working_file(self) -> Path:
        return self.work / "build.duckdb"

    @property
    def _marker(self) -> Path:
        return self.root / ".churn.json"

    def _record(self) -> dict[str, Any]:
        if not self._marker.exists():
            return {"files": [], "has_real_results": False}
        return dict(json.loads(self._marker.read_text(encoding="utf-8")))

    @property
    def claimed(self) -> list[str]:
        return list(self._record()["files"])

    @property
    def used_target(self) -> str | None:
        """The engine that has left results here, if any has."""
        is_used = self.history.exists() or (self.root / REPORT).exists()
        return self._record().get("target") if is_used else None

    @property
    def has_results(self) -> bool:
        return (self.root / self.last_published).exists()

    @property
    def has_real_results(self) -> bool:
        return bool(self._record()["has_real_results"]) and self.has_results

    def require_results(self) -> None:
        if not self.has_results:
            raise ChurnError(
                f"There are no results in {self.root}. Use `churn run FILE` first, or --out."
            )

    def refuse_foreign(self, names: list[str]) -> None:
        ours = self.claimed
        for name in names:
            if name not in ours and (self.root / name).exists():
                raise ChurnError(
                    f"{self.root / name} was not written by churn, so it is left alone. "
                    "Move it, or choose another folder with --out."
                )

    def claim(self, names: list[str], *, real_results: bool = False) -> None:
        """Note names as ours before writing them, so a killed run leaves no orphan."""
        self.refuse_foreign(names)
        record = self._record()
        claimed = {
            "files": sorted({*record["files"], *names}),
            "has_real_results": self.has_real_results or real_results,
            "target": self.target,
        }
        if claimed != record:
            draft = self._marker.with_suffix(".draft")
            draft.write_text(json.dumps(claimed, indent=1), encoding="utf-8")
            draft.replace(self._marker)

    def lock(self) -> FileLock:
        """Keeps a second run out. The system releases it if this process dies."""
        if "?" in str(self.root):
            raise ChurnError(f"DuckDB cannot write under {self.root}. Choose an --out without `?`.")
        if self.used_target not in (None, self.target):
            raise ChurnError(
                f"{self.root} holds the results of the target {self.used_target}. "
                f"Choose another folder for {self.target} with --out."
            )
        self.refuse_foreign([DATABASE, REPORT, CONTACTS, self.work.name])
        if not (self.history / "format.json").exists():  # history restored from a backup is ours
            self.refuse_foreign([HISTORY])
        lock = FileLock(self.work / "lock", blocking=False, thread_local=False)
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            self.claim([self.work.name] + [HISTORY] * (not self.history.exists()))
            self.work.mkdir(exist_ok=True)
            lock.acquire()
        except Timeout:
            raise ChurnError(
                f"Another run is using {self.root}. Wait for it, or choose another --out."
            ) from None
        except OSError as error:
            raise ChurnError(
                f"Cannot write to {self.root}: {error.strerror}. Choose another folder with --out."
            ) from None
        return lock

    def fresh(self, name: str) -> Path:
        """An empty scratch folder, cleared of whatever a killed run left there."""
        shutil.rmtree(self.work / name, ignore_errors=True)
        (self.work / name).mkdir()
        return self.work / name

    def replace_working_file(self, draft: Path) -> None:
        self.work.mkdir(exist_ok=True)
        self.working_file.with_suffix(".duckdb.wal").unlink(missing_ok=True)
        draft.replace(self.working_file)

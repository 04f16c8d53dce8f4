"""The results folder: what lives where, which files are ours, and how one is replaced safely."""

import contextlib
import json
import os
import shutil
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from churn.errors import ChurnError

DATABASE, REPORT, CONTACTS, PARQUET = "churn.duckdb", "report.html", "contacts.csv", "parquet"
HISTORY, CAMPAIGNS, SUBSET, SETTINGS = "history", "campaigns", "subset.csv", "settings.yml"
BUSINESS, HOST_RESULTS = "business.duckdb", "churn_results"


def make_ready(draft: Path, target: Path, *, is_private: bool = True) -> None:
    """Flushes a draft, and gives it the permissions of the file that it will replace."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    if target.exists():
        shutil.copymode(target, draft)
        with contextlib.suppress(AttributeError, PermissionError):  # Windows; a group not ours
            os.chown(draft, -1, target.stat().st_gid)
    elif is_private:
        draft.chmod(0o600)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft that becomes `path` if all goes well. One left by a killed run is overwritten."""
    draft = path.with_name(".draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(0o600)
        yield draft
        make_ready(draft, path)
        draft.replace(path)
    except OSError as error:
        raise ChurnError(f"Cannot write {path}: {error}. Make room, and run again.") from None
    finally:
        draft.unlink(missing_ok=True)


@dataclass(frozen=True)
class Folder:
    root: Path
    engine: str = "duckdb"

    @property
    def history(self) -> Path:
        return self.root / HISTORY

    @property
    def work(self) -> Path:
        return self.root / "work"

    @property
    def working_file(self) -> Path:
        """Where dbt builds, unless the project is a package in a host."""
        return self.work / "build.duckdb"

    @property
    def baseline(self) -> Path:
        """What `churn compare` needs of the last training run."""
        return self.work / "baseline"

    @property
    def _marker(self) -> Path:
        return self.root / ".churn.json"

    @property
    def _replaced(self) -> Path:
        return self.work / "replaced"

    def _record(self) -> dict[str, Any]:
        if not self._marker.exists():
            return {"files": [], "has_real_results": False}
        return dict(json.loads(self._marker.read_text(encoding="utf-8")))

    @property
    def claimed(self) -> list[str]:
        return list(self._record()["files"])

    @property
    def used_engine(self) -> str | None:
        """The engine that has left results here, if any has."""
        is_used = self.history.exists() or (self.root / REPORT).exists()
        return self._record().get("target") if is_used else None

    @property
    def has_results(self) -> bool:
        return (self.root / (DATABASE if self.engine == "duckdb" else REPORT)).exists()

    @property
    def has_real_results(self) -> bool:
        return bool(self._record()["has_real_results"]) and self.has_results

    def require_results(self) -> None:
        if not self.has_results:
            raise ChurnError(
                f"There are no results in {self.root}. Use `churn run FILE` first, or --out."
            )

    def refuse_foreign(self, names: Sequence[str]) -> None:
        ours = self.claimed
        for name in names:
            if name not in ours and (self.root / name).exists():
                raise ChurnError(
                    f"{self.root / name} was not written by churn, so it is left alone. "
                    "Move it, or choose another folder with --out."
                )

    def claim(self, names: Sequence[str], *, real_results: bool | None = None) -> None:
        """Note names as ours before writing them, so a killed run leaves no orphan."""
        self.refuse_foreign(names)
        record = self._record()
        is_real = record["has_real_results"] if real_results is None else real_results
        claimed = {
            "files": sorted({*record["files"], *names}),
            "has_real_results": is_real,
            "target": self.engine,
        }
        if claimed != record:
            draft = self._marker.with_suffix(".draft")
            draft.write_text(json.dumps(claimed, indent=1), encoding="utf-8")
            draft.replace(self._marker)

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other processes out. The system releases the lock if this one dies."""
        if "?" in str(self.root):
            raise ChurnError(f"DuckDB cannot write under {self.root}. Choose an --out without `?`.")
        if self.used_engine not in (None, self.engine):
            raise ChurnError(
                f"{self.root} holds the results of the target {self.used_engine}. "
                f"Choose another folder for {self.engine} with --out."
            )
        self.refuse_foreign([DATABASE, BUSINESS, REPORT, CONTACTS, SETTINGS, self.work.name])
        if not (self.history / "format.json").exists():  # history restored from a backup is ours
            self.refuse_foreign([HISTORY])
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            self.claim([self.work.name] + [HISTORY] * (not self.history.exists()))
            self.work.mkdir(0o700, exist_ok=True)
            lock = FileLock(
                self.work / "lock", blocking=False, thread_local=False, is_singleton=True
            )
            held = lock.acquire()
        except Timeout:
            raise ChurnError(
                f"Another run is using {self.root}. Wait for it, or choose another --out."
            ) from None
        except OSError as error:
            raise ChurnError(
                f"Cannot write to {self.root}: {error.strerror}. Choose another folder with --out."
            ) from None
        with held:
            if lock.lock_counter == 1:
                self._put_back()
            yield

    @contextlib.contextmanager
    def drafts(self) -> Iterator[Path]:
        """An empty scratch folder, cleared of whatever a killed run left there."""
        drafts = self.work / "drafts"
        shutil.rmtree(drafts, ignore_errors=True)
        try:
            drafts.mkdir()
            yield drafts
        except OSError as error:
            raise ChurnError(
                f"Cannot write to {self.root}: {error}. Make room, and run again."
            ) from None
        finally:
            shutil.rmtree(drafts, ignore_errors=True)

    def move_in(self, drafts: Path, names: Sequence[str], shared: Collection[str] = ()) -> None:
        """Replaces all of these files, or none. New ones are private unless they are `shared`."""
        self.claim(names)
        old = drafts / ".old"
        for name in names:
            target = self.root / name
            make_ready(drafts / name, target, is_private=name not in shared)
            for path in (target, old / name):
                path.parent.mkdir(parents=True, exist_ok=True)
            if not target.exists():
                (old / name).touch()  # an empty file stands for none
                continue
            try:
                (old / name).hardlink_to(target)
            except OSError:  # a file system without links
                shutil.copy2(target, old / name)
        old.rename(self._replaced)
        try:
            for name in names:
                (drafts / name).replace(self.root / name)
        except OSError as error:
            raise ChurnError(
                f"Cannot replace {self.root / name} ({error.strerror}), so the last results stay. "
                "Close any program that has it open, and run again."
            ) from None
        else:
            self._replaced.rename(old)
        finally:
            self._put_back()

    def _put_back(self) -> None:
        """Undoes a `move_in` that failed, or was killed, halfway."""
        for old in [path for path in self._replaced.rglob("*") if path.is_file()]:
            target = self.root / old.relative_to(self._replaced)
            if not old.stat().st_size:
                target.unlink(missing_ok=True)
            elif not (target.exists() and old.samefile(target)):
                old.replace(target)
        shutil.rmtree(self._replaced, ignore_errors=True)

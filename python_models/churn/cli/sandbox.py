"""Builds the project as edited in a copy of its database, so that nothing real can change."""

import contextlib
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from churn.archive.store import Store
from churn.cli import project
from churn.cli.building import Builder, is_hosts
from churn.cli.dbt_build import DbtBuild
from churn.errors import ChurnError
from churn.folder import SETTINGS, Folder
from churn.job.baseline import keep_baseline
from churn.job.choices import Choices, Project
from churn.settings import project_vars, require_known, shipped_project
from churn.warehouse.on_duckdb import DuckDB

_SELECTION = (
    *("--select", "+compared_tables", "+backtest_check"),
    *("--exclude", "resource_type:unit_test", "config.materialized:external"),
    *("--indirect-selection", "cautious"),
)


def _copy_database(source: Path, copy: Path) -> None:
    for suffix in ("", ".wal"):
        with contextlib.suppress(FileNotFoundError):
            shutil.copyfile(f"{source}{suffix}", f"{copy}{suffix}")


def _copy_history(folder: Folder, copy: Folder, campaigns: list[str]) -> None:
    """Who is one person and who has opted out, and the campaigns that the published run knew."""
    old, new = Store(folder.history), Store(copy.history)
    for kind in ("aliases", "opt_outs", "keys"):
        if (old.root / kind).exists():
            shutil.copytree(old.root / kind, new.root / kind)
    (new.root / "campaigns").mkdir(parents=True, exist_ok=True)
    for name in campaigns:
        with contextlib.suppress(FileNotFoundError):
            shutil.copyfile(old.path("campaigns", name), new.path("campaigns", name))
    new.mark()


def _build_in_host(copy: Folder, given: Mapping[str, Any]) -> Path:
    root, scratch, target = project.host(), copy.root.parent, copy.root.name
    if not root:
        raise ChurnError("These results are a host project's. Compare from inside that project.")
    name, output = project.host_profile(root, target)
    database = root / Path(project.rendered(output.get("path"))).expanduser()
    if not database.is_file() or any(not its.get("read_only") for its in output.get("attach", ())):
        raise ChurnError(
            f"A comparison builds in a copy of the database, so the target `{target}` must be one "
            "DuckDB file, with any others attached `read_only`."
        )
    _copy_database(database, scratch / database.name)
    outputs = {target: output | {"path": str(scratch / database.name)}}
    profiles = yaml.safe_dump({name: {"target": target, "outputs": outputs}})
    (scratch / "profiles.yml").write_text(profiles, encoding="utf-8")
    require_known(given, project_vars(shipped_project()))
    command = Choices.made(Project.at(root, is_host=True), copy, given).command
    with contextlib.chdir(root):
        build = DbtBuild(root, scratch, target, scratch, is_host=True)
        build.run(command | {"out": str(scratch)}, _SELECTION, lambda _: None)
    return scratch / database.name


def build_edited(
    folder: Folder, scratch: Path, given: Mapping[str, Any], campaigns: list[str]
) -> Path:
    """The edited side's baseline."""
    copy = Folder(scratch / (folder.root.name if is_hosts(folder) else "results"))
    with copy.locked():
        _copy_history(folder, copy, campaigns)
        if is_hosts(folder):
            database = _build_in_host(copy, given)
        else:
            _copy_database(folder.working_file, database := copy.working_file)
            with contextlib.suppress(FileNotFoundError):
                copy.claim([SETTINGS])
                shutil.copyfile(folder.root / SETTINGS, copy.root / SETTINGS)
            Builder(copy).build(given, _SELECTION)
        with DuckDB.connected(database) as db:
            views = "from duckdb_views() where view_name = 'compared_tables'"
            schema = db.scalar(f"select schema_name {views}")
            keep_baseline(db, db.rows(f'from "{schema}".compared_tables'), copy)
    return copy.baseline

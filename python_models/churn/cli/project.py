"""Finds the dbt project to run, and copies it for analysts to edit."""

import os
import re
import shutil
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
import yaml

from churn.errors import ChurnError
from churn.folder import HOST_RESULTS, Folder
from churn.settings import project_vars, shipped_project

PARTS = (
    *("dbt_project.yml", "profiles.yml", "selectors.yml"),
    *("dbt_project", "python_models/models", "seeds", "tests/dbt"),
)


def enclosing() -> Path | None:
    """The clone or the copy of the project that the working directory is in, if any."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        profile = folder / "profiles.yml"
        if profile.is_file() and re.search(rb"module: *churn\.dbt_bridge", profile.read_bytes()):
            return folder
    return None


def current() -> Path:
    return enclosing() or shipped_project()


def host() -> Path | None:
    """The dbt project of somebody else's that the working directory is in, if any."""
    folders = (Path.cwd(), *Path.cwd().parents)
    found = next((folder for folder in folders if (folder / "dbt_project.yml").is_file()), None)
    return None if found == enclosing() else found


def host_results(target: str | None) -> Path | None:
    """In a host project that has built the package, the folder of one of its targets."""
    if not (root := host()):
        return None
    results = root / rendered((project_vars(root).get("churn") or {}).get("out") or HOST_RESULTS)
    built = sorted(marker.parent.name for marker in results.glob("*/.churn.json"))
    if len(built) > 1 and not target:
        raise ChurnError(f"{results} has several targets. Add --target {' or '.join(built)}.")
    if built and target not in (None, *built):
        raise ChurnError(f"{results} has no target `{target}`. Use `dbt build --target {target}`.")
    return Path(results / (target or built[0])) if built else None


def rendered(value: object, **variables: str) -> str:
    """A value of a dbt project's YAML, with its Jinja worked out."""

    def env_var(name: str, default: object = None) -> object:
        if name not in os.environ and default is None:
            raise ChurnError(f"{value} needs the environment variable {name}. Set it.")
        return os.environ.get(name, default)

    try:
        return jinja2.Template(str(value)).render(env_var=env_var, var=variables.get)
    except jinja2.TemplateError:
        raise ChurnError(f"Only dbt can work out {value}. Use plain text or env_var().") from None


def profile(folder: Path, name: str, target: str) -> dict[str, Any]:
    profiles = yaml.safe_load((folder / "profiles.yml").read_text(encoding="utf-8-sig"))
    return dict(profiles[name]["outputs"][target])


def host_profile(root: Path, target: str) -> tuple[str, dict[str, Any]]:
    """The name of a host's profile and one target of it, from where dbt would look."""
    written = yaml.safe_load((root / "dbt_project.yml").read_text(encoding="utf-8-sig"))
    name = os.environ.get("DBT_PROFILE") or rendered(written["profile"])
    usual = root if (root / "profiles.yml").exists() else Path.home() / ".dbt"
    folder = Path(os.environ.get("DBT_PROFILES_DIR") or usual)
    try:
        return name, profile(folder, name, target)
    except (OSError, KeyError):
        raise ChurnError(
            f"{folder / 'profiles.yml'} has no target `{target}` in a profile `{name}`. "
            "Put that file's folder in the environment, as DBT_PROFILES_DIR."
        ) from None


def spark_profile(folder: Folder) -> tuple[str, str, dict[str, str]]:
    """The master, the schema and the parameters that profiles.yml names."""
    target, value = profile(current(), "churn", "spark"), partial(rendered, out=str(folder.root))
    parameters = {name: value(its) for name, its in target["server_side_parameters"].items()}
    return value(target["host"]), value(target["schema"]), parameters


def copy_to(target: Path) -> None:
    if target.is_file() or (target.is_dir() and any(p.name[0] != "." for p in target.iterdir())):
        raise ChurnError(f"{target} is not an empty folder, so it is left alone. Name a new one.")
    for part in PARTS:
        source = shipped_project() / part
        for file in [source] if source.is_file() else source.rglob("*.*"):
            if "__pycache__" not in file.parts:
                copy = target / file.relative_to(shipped_project())
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)  # not its mode: an installation may be read-only
    if not (target / ".gitignore").exists():
        (target / ".gitignore").write_text("logs/\ntarget/\nwarehouse/\n", encoding="utf-8")

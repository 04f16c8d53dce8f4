"""Finds the dbt project to run, and copies it for analysts to edit."""

import re
import shutil
from pathlib import Path

from churn.errors import ChurnError

PARTS = (
    *("dbt_project.yml", "profiles.yml", "selectors.yml"),
    *("dbt_project", "python_models/models", "seeds", "tests/dbt"),
)


def shipped() -> Path:
    """Inside the package in a wheel; around it in a checkout."""
    package = Path(__file__).resolve().parent
    return package / "dbt" if (package / "dbt").is_dir() else package.parent.parent


def enclosing() -> Path | None:
    """The churn project that the working directory is in, if any."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        profile = folder / "profiles.yml"
        if profile.is_file() and re.search(rb"module: *churn\.dbt_bridge", profile.read_bytes()):
            return folder
    return None


def copy_to(target: Path) -> None:
    if target.is_file() or (target.is_dir() and any(p.name[0] != "." for p in target.iterdir())):
        raise ChurnError(f"{target} is not an empty folder, so it is left alone. Name a new one.")
    for part in PARTS:
        source = shipped() / part
        for file in [source] if source.is_file() else source.rglob("*.*"):
            if "__pycache__" not in file.parts:
                copy = target / file.relative_to(shipped())
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)  # not its mode: an installation may be read-only
    if not (target / ".gitignore").exists():
        (target / ".gitignore").write_text("logs/\ntarget/\nwarehouse/\n", encoding="utf-8")

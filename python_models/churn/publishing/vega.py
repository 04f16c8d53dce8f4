"""The charting library as one script. Bundling takes seconds, so it is done early and kept."""

import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path


def _kept(cache: Path) -> Path:
    return cache / f"vega-{version('vl-convert-python')}.js"


def script(cache: Path) -> str:
    if not _kept(cache).exists():
        import vl_convert

        bundle = vl_convert.javascript_bundle()  # type: ignore[call-arg]  # the stub has no default
        draft = cache / f"vega-{os.getpid()}.draft"
        draft.write_text(bundle.replace("</script", r"<\/script"), encoding="utf-8")
        draft.replace(_kept(cache))
    return _kept(cache).read_text(encoding="utf-8")


def bundle_meanwhile(cache: Path) -> None:
    """In another process, as the bundler holds Python's lock. If it fails, `script` does it."""
    if not _kept(cache).exists():
        quiet = subprocess.DEVNULL
        subprocess.Popen([sys.executable, "-P", "-m", __name__, cache], stdout=quiet, stderr=quiet)


if __name__ == "__main__":
    script(Path(sys.argv[1]))

"""Bundles the report's charting library as the package is built, so that no run waits for it."""

import tempfile
from pathlib import Path
from typing import Any

import vl_convert
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleVega(BuildHookInterface):
    def initialize(self, _version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        bundle = Path(self.scratch.name, "vega.js")
        bundle.write_text(vl_convert.javascript_bundle(), encoding="utf-8")
        build_data["force_include"][str(bundle)] = "churn/vega.js"

    def finalize(self, *_: object) -> None:
        self.scratch.cleanup()

"""The dbt-duckdb plugin of this project's own profile. A host project needs none.

DuckDB will not make the folder of a new database, so this does, before dbt connects.
"""

from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.plugins import BasePlugin
from dbt_common.exceptions import DbtRuntimeError

from churn.errors import ChurnError
from churn.folder import Folder
from churn.warehouse.on_duckdb import DuckDB


class Plugin(BasePlugin):  # type: ignore[misc]
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        self.is_current = plugin_config.get("project_version") == 2

    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:  # noqa: ARG002
        folder = Folder(Path(creds.path).resolve().parent.parent)
        try:
            if not self.is_current:
                raise ChurnError(
                    "This copy of the project is from churn 0.1, so run `churn init NEW_FOLDER` "
                    "and move your own models, seeds, settings and warehouse/ there."
                )
            with folder.locked():
                if not folder.working_file.exists():
                    with DuckDB.connected(folder.working_file):
                        folder.working_file.chmod(0o600)
        except ChurnError as error:
            raise DbtRuntimeError(f"ChurnError: {error}") from None

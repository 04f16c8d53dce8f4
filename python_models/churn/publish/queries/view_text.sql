select sql
from duckdb_views()
where concat_ws('.', database_name, schema_name, view_name) = {{ relation | literal }}

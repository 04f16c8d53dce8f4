"""One interface to the engine that dbt builds on, with DuckDB's and Spark's implementations."""

from churn.warehouse.interface import Relation, Session, Warehouse, collect, records, typed

__all__ = ["Relation", "Session", "Warehouse", "collect", "records", "typed"]

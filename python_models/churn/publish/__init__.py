"""Turns built marts into what users open: the database, Parquet, lists and the report."""

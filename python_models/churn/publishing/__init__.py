"""Turns built marts into what users open: the database, Parquet, the contact list and the report."""

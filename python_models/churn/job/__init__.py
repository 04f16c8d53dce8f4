"""The steps of a build. Each joins ingest, modelling, the archive and publishing as it needs."""

"""Looks inside fitted models: importance, rules and the audit."""

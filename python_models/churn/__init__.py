"""The library behind the churn dbt project: landing, learning, publishing and the command."""

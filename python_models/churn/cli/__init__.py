"""The `churn` command. Heavy libraries are imported by the commands that need them."""

"""The library behind the churn dbt package. docs/developing.md has its layers."""

import os

# dbt runs models side by side. Left alone, idle maths threads would spin on the cores they need.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

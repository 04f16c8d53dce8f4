churn:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      # dbt builds in a working file, so that readers of churn.duckdb never block it.
      path: "{{ var('out', 'warehouse') }}/work/build.duckdb"
      threads: 2
      plugins:
        # Validates the settings and lands the data before the first model runs.
        - module: churn.dbt_bridge

churn:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      # dbt builds in a working file, so that readers of churn.duckdb never block it.
      path: "{{ var('out', 'warehouse') }}/work/build.duckdb"
      threads: 2
      settings: {TimeZone: UTC, enable_progress_bar: false}
      plugins:
        # Makes the folder of that file, which DuckDB will not.
        - {module: churn.dbt_bridge, config: {project_version: 2}}

    # `--target spark`. See docs/spark.md.
    spark:
      type: churn_spark
      method: session
      host: "{{ env_var('CHURN_SPARK_MASTER', 'local[*]') }}"
      schema: "{{ env_var('CHURN_SPARK_SCHEMA', 'churn') }}"
      out: "{{ var('out', 'warehouse/spark') }}"
      threads: 4
      server_side_parameters:
        spark.driver.memory: 2g
        spark.sql.session.timeZone: UTC  # the shop's; it decides which day a timestamp is on
        spark.log.level: "OFF"  # errors still reach dbt
        spark.ui.enabled: "false"
        spark.ui.showConsoleProgress: "false"
        # Otherwise every task opens 200 shuffle files, which is most of a small model's time.
        spark.shuffle.sort.bypassMergeThreshold: "1"
        # The driver mostly plans, in code that runs too seldom to repay Java's slower compiler.
        spark.driver.defaultJavaOptions: -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=400m
        # Let the models share their compiled code, and spend less on each plan.
        spark.sql.artifact.isolation.enabled: "false"
        spark.sql.codegen.cache.maxEntries: "4000"
        spark.sql.constraintPropagation.enabled: "false"
        spark.sql.ui.explainMode: simple
        spark.sql.maxPlanStringLength: "2000"
        spark.hadoop.mapreduce.fileoutputcommitter.marksuccessfuljobs: "false"

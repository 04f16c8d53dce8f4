name: dbt_churn_spark
macro-paths: [macros]

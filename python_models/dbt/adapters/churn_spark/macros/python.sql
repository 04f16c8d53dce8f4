{# dbt-spark's own takes no Arrow table, and writes Delta, which plain Spark lacks. #}
{% macro py_write_table(compiled_code, target_relation) %}
{{ compiled_code }}
save(spark, model(dbtObj(spark.table), spark), "{{ target_relation }}")
{% endmacro %}

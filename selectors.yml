selectors:
  - name: job
    description: What a plain `dbt build` runs. Unit tests belong to the test command.
    default: true
    definition:
      union:
        - "fqn:*"
        - exclude: ["resource_type:unit_test", "fqn:audit_checks"]

  - name: audit
    description: Checks the last build's logistic model and metrics, and publishes the result.
    definition: "fqn:audit_checks"

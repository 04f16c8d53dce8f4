selectors:
  - name: job
    description: What a plain `dbt build` runs. Unit tests belong to the test command.
    default: true
    definition:
      union:
        - "fqn:*"
        - exclude: ["resource_type:unit_test"]

  - name: score
    description: "The same job with `train: false`."
    definition: {method: selector, value: job}

  - name: audit
    description: "Only the audit of the last build, with `audit: true`."
    definition:
      union: ["fqn:audit_request", "fqn:audit_checks"]

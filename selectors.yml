selectors:
  - name: job
    description: What a plain `dbt build` runs. Unit tests belong to the test command.
    default: true
    definition:
      union:
        - "fqn:*"
        - exclude: ["resource_type:unit_test", "fqn:audit_checks"]

  - name: score
    description: Scores with the stored model, and trains nothing.
    definition:
      union:
        - {method: selector, value: job}
        - exclude: ["tag:training"]

  - name: audit
    description: Checks the last build's logistic model and metrics, and publishes the result.
    definition: "fqn:audit_checks"

  - name: replay
    description: What `churn backfill` runs for each past day.
    definition:
      intersection: [{method: selector, value: job}, "+run_history"]

  - name: subset
    description: What `churn score` runs for a file with only some of the customers.
    definition:
      intersection: [{method: selector, value: score}, "+customer_risk"]

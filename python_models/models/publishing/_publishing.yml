models:
  - name: published
    description: Publishes the marts and the report.
    columns:
      - &outcome {name: outcome, description: What it did.}

  - name: audit_checks
    description: The audit's checks. Empty unless the setting `audit` is true.
    columns:
      - {name: position, description: The order to show them in.}
      - {name: check_name, description: What was checked.}
      - {name: compared_with, description: The independent answer.}
      - {name: difference, description: The largest difference found.}
      - {name: tolerance, description: The most that is allowed.}
      - {name: has_passed, description: Whether it is within that.}

  - name: recorded
    description: Keeps the model and the scores in the history, once the marts have passed their tests.
    columns:
      - *outcome

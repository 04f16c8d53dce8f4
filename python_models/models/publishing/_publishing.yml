models:
  - name: published
    description: Publishes the marts, once their tests have passed.
    columns:
      - {name: file_name, description: A file that it replaced.}

  - name: audit_checks
    description: The audit's checks. Only `--selector audit` builds it.
    columns:
      - {name: position, description: The order to show them in.}
      - {name: check_name, description: What was checked.}
      - {name: compared_with, description: The independent answer.}
      - {name: difference, description: The largest difference found.}
      - {name: tolerance, description: The most that is allowed.}
      - {name: has_passed, description: Whether it is within that.}

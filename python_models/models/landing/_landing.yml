models:
  - name: landing
    description: Checks the settings, lands the data in the source `churn_landed` if it is new, and settles the as-of. Its one row has the columns of `settings`, and these.
    columns:
      - {name: vars, description: "The settings as they were given, so that a later build notices an edit."}
      - {name: missing_from, description: The first day of each stretch that the export is missing.}
      - {name: missing_until, description: The last.}

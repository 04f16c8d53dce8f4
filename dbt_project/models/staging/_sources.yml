sources:
  - name: landed
    schema: "{{ target.get('landed_schema', 'landed') }}"
    description: >
      The user's files or tables, typed, or a generated shop. They land when dbt first connects. An input that
      was not given is an empty table.
    tables:
      - name: settings
        description: One row with the validated settings, the as-of and the first purchase day.
      - name: transactions
        description: One row per order or order line that has a customer and a date.
      - name: customers
        description: Customer attributes as `attr_*` columns, with `valid_from` where dated.
      - name: attributes
        description: One row per `attr_*` column, with its header and whether it is a feature.
      - name: contacts
        description: Emails, names and opt-outs. The lower `priority` wins.
      - name: events
        description: One row per email, session, cart, support contact or movement of points.
      - name: outcomes
        description: The rows of a labelled customer table, with who churned.
      - name: holes
        description: Stretches of days that the export is missing.
      - name: account
        description: What was read from each file and what was not, a sentence a row.
      - name: set_aside_rows
        description: Every input row that was not used, with the reason.

  - name: last_build
    description: >
      What the last build left. The audit reads it as a source, so that selecting a feature and
      its descendants does not start an audit.
    schema: "{{ target.schema }}"
    tables:
      - name: training_set
      - name: feature_catalog
      - name: backtest_models
      - name: predictions
      - name: leaderboard

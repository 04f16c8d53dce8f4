sources:
  - name: churn_landed
    schema: >-
      {{ target.get('landed_schema', 'landed') if project_name == 'churn'
         else target.schema ~ '_churn_landed' }}
    description: >
      The user's files or tables, typed, or a generated shop. The model `landing` writes them, and only
      staging reads them. An input that was not given is an empty table.
    tables:
      - name: transactions
        description: One row per order or order line that has a customer and a date.
      - name: customers
        description: Customer attributes as `attr_*` columns, with `valid_from` where dated.
      - name: attributes
        description: One row per `attr_*` column, with its header and whether it is a feature.
      - name: contacts
        description: Each customer's latest email and name.
      - name: opted_out
        description: Those who have opted out, in today's data or in any earlier.
      - name: events
        description: One row per email, session, cart, support contact or movement of points.
      - name: outcomes
        description: The rows of a labelled customer table, with who churned.
      - name: account
        description: What was read from each file and what was not, a sentence a row.
      - name: set_aside_rows
        description: Every input row that was not used, with the reason.

  - name: churn_history
    description: >
      What earlier runs have kept, in `history/` of the results' folder. Python models read it, since
      a first run has none of it. On Spark the first three are tables.
    schema: churn_history
    tables:
      - name: scores
        description: Every customer's score and tier, by run.
      - name: changes
        description: Those whose tier differed from the run before.
      - name: campaigns
        description: Each campaign's members, and who was held out.
      - name: runs
        description: Each run's settings and totals.
      - name: models
        description: Each model's card, and the tables that scoring needs.

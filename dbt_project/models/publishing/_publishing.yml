models:
  - name: model_tables
    description: The tables that are stored with a model.
    columns:
      - {name: table_name, description: The table.}
      - &relation {name: relation, description: Its full name.}

  - name: compared_tables
    description: The tables that `churn compare` needs of each of its two sides.
    columns:
      - {name: table_name, description: The table.}
      - *relation

  - name: data_dictionary
    description: The descriptions that are published as comments.
    columns:
      - {name: position, description: The mart's place in the list.}
      - {name: mart, description: The mart.}
      - *relation
      - {name: is_view, description: Whether it is published as a view.}
      - {name: order_by, description: The order of its published rows.}
      - {name: column_name, description: The column; null for the mart itself.}
      - {name: description, description: The comment.}

  - name: audit_request
    description: Whether this build is to audit.
    columns:
      - {name: is_requested, description: The setting `audit`.}

models:
  - name: data_dictionary
    description: The descriptions that are published as comments.
    columns:
      - {name: position, description: The mart's place in the list.}
      - {name: mart, description: The mart.}
      - {name: is_view, description: Whether it is published as a view.}
      - {name: order_by, description: The order of its published rows.}
      - {name: column_name, description: The column; null for the mart itself.}
      - {name: description, description: The comment.}

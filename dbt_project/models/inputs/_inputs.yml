models:
  - name: features
    description: Every snapshot with the columns of `snapshots` and of every feature model.
    columns:
      - {name: snapshot_id, description: The customer at a cutoff.}

  - name: feature_catalog
    description: Each feature's type and wording, from its YAML.
    columns:
      - {name: position, description: The order to show them in.}
      - {name: feature, description: The feature's column.}
      - {name: label, description: The feature in words.}
      - {name: is_category, description: Whether it is text.}
      - {name: unit, description: "days, money, share or flag; null for a plain number."}
      - {name: phrase, description: Its wording as a reason.}
      - {name: counts_toward, description: The feature that stands for it in reasons.}
      - {name: is_model_input, description: Whether models may use it.}
      - {name: grows_with_time, description: Whether it rises in any shop.}
      - {name: checksum, description: "Of its model's SQL, so that scoring notices a change."}

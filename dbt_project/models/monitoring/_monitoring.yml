models:
  - name: new_readings
    description: Those scores against what happened.
    columns:
      - {name: as_of, description: The day of the scores.}
      - {name: within_days, description: "The horizon: 30 days, or the window."}
      - {name: risk_tier, description: The tier; null for all together.}
      - {name: customers, description: The number of customers.}
      - {name: effective_customers, description: As many equally weighted customers as would be as precise.}
      - {name: predicted_rate, description: The share expected to make no purchase within the horizon.}
      - {name: actual_rate, description: The share who made none.}
      - {name: brier, description: The mean squared error of the probabilities.}
      - {name: roc_auc, description: The chance that a churner is ranked above a customer who stayed.}

  - name: feature_sample
    description: The features and score of up to 5,000 active customers, a cell a row.
    columns:
      - {name: snapshot_id, description: The customer at a cutoff.}
      - {name: feature, description: The feature's column.}
      - {name: value, description: The number; null for a category.}
      - {name: level, description: The category's level; null for a number.}

  - name: feature_baselines
    description: How each feature was spread on the day of training, in fifths or by level.
    columns:
      - {name: feature, data_type: string, description: The feature's column.}
      - {name: level, data_type: string, description: The category's level; null for a number.}
      - {name: above, data_type: double, description: The bin holds values above this.}
      - {name: up_to, data_type: double, description: And up to this.}
      - {name: share, data_type: double, description: The share of customers in it.}
      - {name: sample_size, data_type: bigint, description: The customers sampled.}

# dbt enforces contracts on SQL models only.
models:
  - name: track_record
    description: Past scores against what happened, by run, horizon and tier. Control groups stand in for those contacted.
    config: {contract: {enforced: false}, meta: {order_by: 'as_of, within_days, predicted_rate desc'}}
    columns:
      - {name: as_of, data_type: date, description: The day of the scores.}
      - {name: trained_on, data_type: date, description: The as-of that the model was trained on.}
      - {name: is_replayed, data_type: boolean, description: Whether `churn backfill` made it afterwards.}
      - {name: within_days, data_type: integer, description: "The horizon: 30 days, or the window."}
      - {name: risk_tier, data_type: string, description: The tier; null for all together.}
      - {name: customers, data_type: bigint, description: The number of customers.}
      - {name: effective_customers, data_type: double, description: As many equally weighted customers as would be as precise.}
      - {name: predicted_rate, data_type: double, description: The share expected to make no purchase within the horizon.}
      - {name: actual_rate, data_type: double, description: The share who made none.}
      - {name: brier, data_type: double, description: The mean squared error of the probabilities.}
      - {name: roc_auc, data_type: double, description: The chance that a churner is ranked above a customer who stayed.}

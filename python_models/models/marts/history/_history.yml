# dbt enforces contracts on SQL models only.
models:
  - name: run_history
    description: Every stored run up to the as-of. Building it stores this one.
    config: {contract: {enforced: false}, meta: {order_by: as_of}}
    columns:
      - &as_of {name: as_of, data_type: date, description: The day scored on.}
      - &trained_on {name: trained_on, data_type: date, description: The as-of that the model was trained on.}
      - &is_replayed {name: is_replayed, data_type: boolean, description: Whether `churn backfill` made it afterwards.}
      - {name: is_generated, data_type: boolean, description: Whether the shop is generated.}
      - {name: is_labelled, data_type: boolean, description: Whether the input was a labelled table.}
      - {name: window_days, data_type: integer, description: The silent days that count as churn.}
      - &customers {name: customers, data_type: bigint, description: The number of customers.}
      - {name: active_customers, data_type: bigint, description: Those with a churn probability.}
      - {name: expected_churners, data_type: double, description: The sum of the churn probabilities.}
      - {name: all_settings, data_type: string, description: "Every setting, as JSON."}

  - name: customer_risk_history
    description: Each customer's risk at each month's first run while active, and at each change of tier.
    config: {contract: {enforced: false}}
    columns:
      - {name: customer_id, data_type: string, description: The id as given; an email is in lower case.}
      - *as_of
      - {name: churn_probability, data_type: double, description: "The chance of no purchase within the window, or of the label."}
      - {name: risk_tier, data_type: string, description: "The tier, from seeds/risk_tiers.csv."}
      - {name: previous_tier, data_type: string, description: "At a change, the tier before; null for a new customer."}
      - {name: is_tier_change, data_type: boolean, description: Whether the tier differs from the run before.}
      - *is_replayed

  - name: track_record
    description: Past scores against what happened, by run, horizon and tier. Control groups stand in for those contacted.
    config: {contract: {enforced: false}, meta: {order_by: "as_of, within_days, predicted_rate desc"}}
    columns:
      - {name: as_of, data_type: date, description: The day of the scores.}
      - *trained_on
      - *is_replayed
      - {name: within_days, data_type: integer, description: "The horizon: 30 days, or the window."}
      - {name: risk_tier, data_type: string, description: The tier; null for all together.}
      - *customers
      - {name: effective_customers, data_type: double, description: As many equally weighted customers as would be as precise.}
      - {name: predicted_rate, data_type: double, description: The share expected to make no purchase within the horizon.}
      - {name: actual_rate, data_type: double, description: The share who made none.}
      - {name: brier, data_type: double, description: The mean squared error of the probabilities.}
      - {name: roc_auc, data_type: double, description: The chance that a churner is ranked above a customer who stayed.}

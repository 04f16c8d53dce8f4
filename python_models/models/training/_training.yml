models:
  - name: backtest_models
    description: Every candidate, fitted on what was known before the test.
    columns:
      - &model_name {name: model_name, description: The model.}
      - {name: is_scoring_model, description: Whether this model makes the scores.}
      - &skipped_reason {name: skipped_reason, description: "Why it could not be fitted, if so."}
      - {name: training_rows, description: The snapshots it was fitted on.}
      - &stored {name: stored, description: "The fitted model, as JSON."}
      - {name: snapshot_ids, description: The snapshots that it never saw.}
      - {name: probabilities, description: Its probability for each.}

  - name: scoring_models
    description: The scoring model, fitted again on everything.
    columns:
      - {name: fold, description: The fold that it left out; null for the model of unlabelled customers.}
      - *model_name
      - *stored

  - name: survival_model
    description: The Cox model, on one snapshot per customer.
    columns:
      - *skipped_reason
      - {name: customers, description: The number of customers.}
      - {name: events, description: The lapses among them.}
      - {name: concordance, description: Its concordance on other customers.}
      - {name: ratios, description: Its hazard ratios.}
      - *stored

  - name: backtest_scores
    description: The same figures, as they would have been given on the day of the backtest.
    columns:
      - {name: snapshot_id, description: The customer at a cutoff.}
      - {name: churn_probability, description: "The chance of no purchase within the window, or of the label."}
      - {name: shared_error, description: How far it moves with one standard error in the forecast of the whole shop's level.}
      - {name: purchase_probability_30d, description: The chance of a purchase within 30 days.}
      - {name: return_probability, description: "For a lapsed customer, the chance of a purchase within the window."}
      - {name: one_year_survival, description: The Cox model's chance of not lapsing within a year.}
      - {name: days_to_next_order, description: The days by which an order is as likely as not.}
      - {name: expected_purchases_window, description: Expected purchase days within the window.}
      - {name: expected_purchases_year, description: Expected purchase days within a year.}
      - {name: expected_revenue_window, description: Expected revenue within the window.}
      - {name: expected_revenue_year, description: Expected revenue within a year.}
      - {name: revenue_if_retained, description: "Expected revenue within a year, if they do not churn."}
      - {name: mbg_nbd_purchases, description: MBG/NBD's expected purchases within the window.}
      - {name: mbg_nbd_revenue, description: Those times Gamma-Gamma's order value.}

  - name: stored_model
    description: Writes the model to history/models/.
    columns:
      - {name: trained_on, description: The as-of that the model was trained on.}

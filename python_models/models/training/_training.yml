models:
  - name: scoring_models
    description: 'The scoring model: fitted on everything, or with `train: false`, loaded from the history.'
    columns:
      - {name: fold, description: The fold that it left out; null for the model of unlabelled customers.}
      - {name: model_name, description: The model.}
      - &stored {name: stored, description: "The fitted model, as JSON."}

  - name: survival_model
    description: The Cox model, on one snapshot per customer.
    columns:
      - {name: skipped_reason, description: "Why it could not be fitted, if so."}
      - {name: customers, description: The number of customers.}
      - {name: events, description: The lapses among them.}
      - {name: concordance, description: Its concordance on other customers.}
      - {name: ratios, description: Its hazard ratios.}
      - *stored

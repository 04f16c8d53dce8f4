models:
  - name: due_scores
    description: Past scores whose horizon has passed and that need a reading.
    columns:
      - &customer_id {name: customer_id, description: The id as given; an email is in lower case.}
      - {name: as_of, description: The day of the scores.}
      - {name: within_days, description: "The horizon: 30 days, or the window."}
      - &risk_tier {name: risk_tier, description: "The tier, from seeds/risk_tiers.csv."}
      - {name: probability, description: The chance that was given of no purchase within the horizon.}

  - name: risk_points
    description: The history's scores, with today's.
    columns:
      - *customer_id
      - {name: as_of, description: The day scored on.}
      - {name: churn_probability, description: "The chance of no purchase within the window, or of the label."}
      - *risk_tier
      - {name: previous_tier, description: "At a change, the tier before; null for a new customer."}
      - {name: is_tier_change, description: Whether the tier differs from the run before.}
      - {name: is_replayed, description: Whether `churn backfill` made it afterwards.}

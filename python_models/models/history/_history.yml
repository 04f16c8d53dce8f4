models:
  - name: campaign_members
    description: Everyone in a campaign that had started by the as-of.
    columns:
      - {name: campaign, description: The campaign's name.}
      - {name: started_on, description: The as-of of the list that it froze.}
      - {name: ends_on, description: The last day of its window.}
      - &customer_id {name: customer_id, description: The id as given; an email is in lower case.}
      - {name: action, description: "The action, from seeds/interventions.csv."}
      - {name: is_control, description: Whether they were held out.}
      - {name: churn_probability, description: Their churn probability when it started.}
      - {name: customer_value, description: "The flat value if set; else next year's revenue if they stay, times the assumed margin."}
      - {name: cost, description: What one contact costs.}

  - name: due_scores
    description: Past scores whose horizon has passed and that need a reading.
    columns:
      - *customer_id
      - {name: as_of, description: The day of the scores.}
      - {name: within_days, description: "The horizon: 30 days, or the window."}
      - {name: risk_tier, description: "The tier, from seeds/risk_tiers.csv."}
      - {name: probability, description: The chance that was given of no purchase within the horizon.}

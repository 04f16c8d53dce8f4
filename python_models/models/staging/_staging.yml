models:
  - name: campaign_members
    description: Everyone in a campaign that had started by the as-of.
    columns:
      - {name: campaign, description: The campaign's name.}
      - {name: started_on, description: The as-of of the list that it froze.}
      - {name: ends_on, description: The last day of its window.}
      - {name: customer_id, description: The id as given; an email is in lower case.}
      - {name: action, description: "The action, from seeds/interventions.csv."}
      - {name: is_control, description: Whether they were held out.}
      - {name: churn_probability, description: Their churn probability when it started.}
      - {name: customer_value, description: "The flat value if set; else next year's revenue if they stay, times the assumed margin."}
      - {name: cost, description: What one contact costs.}

  - name: stored_model
    description: When scoring, the rows that were stored with the model. Empty in training.
    columns:
      - {name: table_name, description: The table that the row belongs to.}
      - {name: content, description: "The row, as JSON."}

  - name: earlier_runs
    description: The stored runs before the as-of.
    columns:
      - {name: as_of, description: The day scored on.}
      - {name: trained_on, description: The as-of that the model was trained on.}
      - {name: is_replayed, description: Whether `churn backfill` made it afterwards.}
      - {name: is_generated, description: Whether the shop is generated.}
      - {name: is_labelled, description: Whether the input was a labelled table.}
      - {name: window_days, description: The silent days that count as churn.}
      - {name: customers, description: The number of customers.}
      - {name: active_customers, description: Those with a churn probability.}
      - {name: expected_churners, description: The sum of the churn probabilities.}
      - {name: all_settings, description: "Every setting, as JSON."}

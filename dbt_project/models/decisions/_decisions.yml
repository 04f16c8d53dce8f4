models:
  - name: tiers
    description: The chosen scheme of seeds/risk_tiers.csv, typed.
    columns:
      - {name: risk_tier, description: "The tier, from seeds/risk_tiers.csv."}
      - {name: tier_rank, description: "1 for the riskiest tier."}
      - {name: lower_bound, description: The churn probability where the tier starts.}
      - {name: upper_bound, description: The churn probability where it ends.}
      - {name: excluded_bound, description: The bound that belongs to the neighbouring tier.}
      - {name: tier_action, description: The tier's stock action. A customer's own is in customer_risk.}

  - name: actions
    description: The actions on offer, with the save rates in use.
    columns:
      - &action {name: action, description: "The action, from seeds/interventions.csv."}
      - &cost {name: cost, description: What one contact costs.}
      - &save_rate {name: save_rate, description: The share of would-be churners that it keeps; assumed until measured.}
      - {name: is_measured, description: "Whether the save rate is measured: its interval is above 0 and within 20 points, or rules out the assumed one."}
      - &capacity {name: capacity, description: The most customers it can reach; null for no limit.}

  - name: customer_stakes
    description: What is at stake with each customer today.
    columns:
      - {name: snapshot_id, description: The customer at a cutoff.}
      - {name: customer_id, description: The id as given; an email is in lower case.}
      - {name: has_churned, description: "Lapsed, or labelled as churned."}
      - {name: do_not_contact, description: "Opted out, and so on no contact list."}
      - {name: open_campaign, description: "The open campaign that they are in, contacted or held out. They get no new action."}
      - {name: churn_probability, description: "The chance of no purchase within the window, or of the label."}
      - {name: customer_value, description: "The flat value if set; else next year's revenue if they stay, times the assumed margin."}
      - {name: stake, description: The churn probability times the value.}
      - {name: stake_rank, description: "1 for the highest stake among those who may be contacted."}

  - name: assumed_actions
    description: The actions on offer, typed, with the save rates that were assumed.
    columns:
      - *action
      - *cost
      - *save_rate
      - *capacity

  - name: stake_steps
    description: The stakes of those who may be contacted, in few enough rows to plan on one machine.
    columns:
      - {name: stake, description: The lowest stake in the step.}
      - {name: customers, description: The customers in it.}

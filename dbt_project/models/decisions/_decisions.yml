models:
  - name: tiers
    description: The chosen scheme of seeds/risk_tiers.csv, typed.
    columns:
      - {name: risk_tier, description: "The tier, from seeds/risk_tiers.csv."}
      - {name: tier_rank, description: 1 for the riskiest tier.}
      - {name: lower_bound, description: The churn probability where the tier starts.}
      - {name: upper_bound, description: The churn probability where it ends.}
      - {name: excluded_bound, description: The bound that belongs to the neighbouring tier.}
      - {name: tier_action, description: The tier's stock action. A customer's own is in customer_risk.}

  - name: action_options
    description: "Every contact that would pay."
    columns:
      - {name: snapshot_id, description: "The customer today."}
      - {name: action, description: "The action."}
      - {name: capacity, description: "The most customers it can reach."}
      - {name: churn_reduction, description: "What it takes off their chance of staying away."}
      - {name: contact_cost, description: "Its cost, with the expected incentive."}
      - {name: expected_profit, description: "What it should earn."}
      - {name: is_default, description: "Whether it is their best among the actions with no capacity."}
      - {name: is_contested, description: "Whether a capacity or the budget bears on this customer, so that `allocation` decides."}

  - name: trials
    description: "Contacts outside the plan that the next campaign would try."
    columns:
      - {name: customer_id, description: "The id as given; an email is in lower case."}
      - {name: action, description: "The action to try."}
      - {name: contact_cost, description: "Its cost, with the expected incentive."}
      - {name: expected_profit, description: "What it should earn, which may be a loss."}

  # dbt points a package's generic test at a host's model of the same name, if there is one. So the
  # keys and ranges are tested here, under a name that a host is unlikely to have.
  - name: customer_risk_plan
    description: 'One row per customer: the columns of `customer_risk`, with ids as text.'
    columns:
      - {name: customer_id, description: The id as given; an email is in lower case., data_tests: [unique, not_null]}
      - {name: risk_tier, description: The tier., data_tests: [not_null]}
      - {name: churn_probability, description: The chance of churn., data_tests: [churn.is_probability]}
      - {name: return_probability, description: A lapsed customer's chance of a purchase., data_tests: [churn.is_probability]}
      - {name: purchase_probability_30d, description: The chance of a purchase within 30 days., data_tests: [churn.is_probability]}

  - name: revenue_totals
    description: "What today's active customers are expected to spend within the window."
    columns:
      - {name: revenue, description: "The total."}
      - {name: luck_variance, description: "Its variance from their own luck, as a share of its square."}
      - {name: level_variance, description: "The same from an error that moves them all."}

# Every column is read as text, so that a slip gets a sentence from the tests and not a cast error.
seeds:
  - name: risk_tiers
    description: Tier schemes. The setting `tier_scheme` picks one; it must cover 0 to 1 exactly once.
    config:
      column_types: {scheme: string, tier: string, lower_bound: string, upper_bound: string, includes: string, action: string}
    columns:
      - {name: scheme, description: The scheme's name.}
      - {name: tier, description: The tier's name.}
      - {name: lower_bound, description: "The churn probability where it starts, as 0.7 or 70%."}
      - {name: upper_bound, description: Where it ends.}
      - {name: includes, description: "Which bound belongs to the tier: lower or upper."}
      - {name: action, description: "The tier's stock action, shown in the tier summary."}

  - name: interventions
    description: What can be done for a customer. The save rates are assumptions.
    config:
      column_types: {action: string, cost: string, save_rate: string, capacity: string}
    columns:
      - {name: action, description: The action's name.}
      - {name: cost, description: What one contact costs.}
      - {name: save_rate, description: "The share of would-be churners it keeps, as 0.4 or 40%."}
      - {name: capacity, description: The most customers it can reach; blank for no limit.}

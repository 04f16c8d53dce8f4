models:
  - name: campaign_outcomes
    description: What each member of a campaign did.
    columns:
      - &campaign {name: campaign, description: The campaign's name.}
      - &started_on {name: started_on, description: The as-of of the list that it froze.}
      - &ends_on {name: ends_on, description: The last day of its window.}
      - {name: customer_id, description: The id as given; an email is in lower case.}
      - &action {name: action, description: "The action, from seeds/interventions.csv."}
      - {name: is_control, description: Whether they were held out.}
      - {name: churn_probability, description: Their churn probability when it started.}
      - {name: customer_value, description: "The flat value if set; else next year's revenue if they stay, times the assumed margin."}
      - &cost {name: cost, description: What one contact costs.}
      - {name: customer_key, description: "The customer's number, in the order of their ids."}
      - {name: untreated_weight, description: "0 if contacted; if held out, the members that they stand for."}
      - &is_open {name: is_open, description: Whether its window is still running.}
      - {name: retained, description: "1 for a purchase during the campaign, else 0; null until that is known."}
      - {name: revenue, description: What they bought during it.}

  - name: campaign_arms
    description: Each campaign and action's two groups, by assignment.
    columns:
      - *campaign
      - *action
      - *started_on
      - *ends_on
      - *is_open
      - *cost
      - {name: contacted, description: The customers assigned to be contacted.}
      - {name: contacted_retention, description: The share of those assigned to contact who bought during the campaign.}
      - {name: contacted_revenue, description: Their mean revenue.}
      - {name: contacted_retention_variance, description: The variance of that retention.}
      - {name: contacted_revenue_variance, description: The variance of that mean revenue.}
      - {name: control, description: The customers held out.}
      - {name: control_retention, description: The share of those held out who did.}
      - {name: control_revenue, description: Their mean revenue.}
      - {name: control_retention_variance, description: The variance of that retention.}
      - {name: control_revenue_variance, description: The variance of that mean revenue.}
      - {name: value_of_a_save, description: "The members' mean value, weighted by their risk."}
      - {name: members, description: Both groups together.}

  - name: save_rate_estimates
    description: Each action's measured save rate, by campaign and over all of them.
    columns:
      - *action
      - {name: campaign, description: The campaign; null for all that have closed.}
      - {name: members, description: The customers measured.}
      - {name: save_rate, description: The share of the control group's churn that contact removed.}
      - {name: save_rate_low, description: The lower end of its 95% interval.}
      - {name: save_rate_high, description: The upper end.}

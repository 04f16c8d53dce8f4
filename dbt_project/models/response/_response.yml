models:
  - name: comparisons
    description: The rows of `campaign_outcomes` by action, with a shared control group once for each, and `is_randomised`.

  - name: campaign_arms
    description: "Each campaign and action's two groups, by assignment."
    columns:
      - {name: campaign, description: "The campaign's name."}
      - {name: action, description: "The action."}
      - {name: started_on, description: "The day that it started."}
      - {name: ends_on, description: "The last day of its window."}
      - {name: is_open, description: "Whether its window is still running."}
      - {name: is_randomised, description: "Whether its arms were alike beforehand."}
      - {name: cost, description: "The mean cost of a contact."}
      - {name: contacted, description: "The customers assigned to be contacted."}
      - {name: contacted_retention, description: "The share of them who bought or stayed."}
      - {name: contacted_revenue, description: "Their mean net revenue."}
      - {name: contacted_retention_variance, description: "The variance of that retention."}
      - {name: contacted_revenue_variance, description: "The variance of that mean revenue."}
      - {name: control, description: "The customers held out."}
      - {name: control_retention, description: "The share of them who bought or stayed."}
      - {name: control_revenue, description: "Their mean net revenue."}
      - {name: control_retention_variance, description: "The variance of that retention."}
      - {name: control_revenue_variance, description: "The variance of that mean revenue."}
      - {name: value_of_a_save, description: "The members' mean value, weighted by their risk."}
      - {name: members, description: "Those of both groups whose outcome is known."}

  - name: save_rate_estimates
    description: "Each action's measured save rate, by campaign and over all of them."
    columns:
      - {name: action, description: "The action."}
      - {name: campaign, description: "The campaign; null for all that have closed."}
      - {name: members, description: "The customers measured."}
      - {name: save_rate, description: "The share of the control group's churn that contact removed."}
      - {name: standard_error, description: "Its standard error."}
      - {name: save_rate_low, description: "The lower end of its 95% interval."}
      - {name: save_rate_high, description: "The upper end."}

  - name: customer_stakes
    description: "What is at stake with each customer today."
    columns:
      - {name: snapshot_id, description: "The customer today."}
      - {name: customer_id, description: "The id as given; an email is in lower case."}
      - {name: draw, description: "A repeatable number from 0 to 1."}
      - {name: has_churned, description: "Lapsed, or labelled as churned."}
      - {name: has_given_notice, description: "Whether all their subscriptions are about to end."}
      - {name: audience, description: "active or lapsed; null for those too long gone to win back."}
      - {name: do_not_contact, description: "Opted out, and so on no contact list."}
      - {name: open_campaign, description: "The open campaign that they are in, contacted or held out."}
      - {name: may_be_contacted, description: "Whether the plan may give them an action."}
      - {name: loss_probability, description: "The chance of churn, or for the lapsed, of staying away."}
      - {name: revenue_error, description: "The share by which revenue moves with one standard error in the shop's total."}
      - {name: level_error, description: "The share by which it moves with one standard error in the shop's level."}
      - {name: order_value, description: "The expected value of one of their orders."}
      - {name: churn_probability, description: "The chance of churn; null once churned."}
      - {name: customer_value, description: "The margin on a year's revenue if they stay, or the value that is set."}
      - {name: value_of_save, description: "The margin on what they would spend if they stayed, less what they would if they did not."}
      - {name: revenue_at_risk, description: "What they would spend in a year if they stayed, less what they are expected to spend."}
      - {name: value_at_risk, description: "The churn probability times the value of a save."}

  - name: assumed_actions
    description: "The actions on offer, typed, with the save rates that were assumed."
    columns:
      - {name: action, description: "The action."}
      - {name: audience, description: "active, or lapsed for a win-back."}
      - {name: cost, description: "What one contact costs, in money."}
      - {name: incentive, description: "What is paid to each who then buys."}
      - {name: is_incentive_a_share, description: "Whether that is a share of their order, and not money."}
      - {name: capacity, description: "The most customers it can reach; null for no limit."}
      - {name: source, description: "What the assumed rate rests on."}
      - {name: given_cost, description: "The cost as written: money, or a share of a typical order."}
      - {name: save_rate, description: "The share of would-be churners that it is assumed to keep."}
      - {name: save_rate_low, description: "The low end of that assumption's 90% range."}
      - {name: save_rate_high, description: "The high end."}

  - name: actions
    description: "The actions on offer, with the save rates in use."
    columns:
      - {name: action, description: "The action."}
      - {name: audience, description: "active, or lapsed for a win-back."}
      - {name: cost, description: "What one contact costs, in money."}
      - {name: incentive, description: "What is paid to each who then buys."}
      - {name: is_incentive_a_share, description: "Whether that is a share of their order, and not money."}
      - {name: capacity, description: "The most customers it can reach; null for no limit."}
      - {name: source, description: "What the assumed rate rests on."}
      - {name: assumed_save_rate, data_type: double, description: "From seeds/interventions.csv."}
      - {name: customers_measured, data_type: bigint, description: "The members of its closed campaigns."}
      - {name: measured_save_rate, data_type: double, description: "Over all of them."}
      - {name: save_rate_low, data_type: double, description: "The lower end of that measurement's 95% interval."}
      - {name: save_rate_high, data_type: double, description: "The upper end."}
      - {name: is_measured, data_type: boolean, description: "Whether that interval is within 30 points, or rules out the assumed rate."}
      - {name: save_rate, data_type: double, description: "The rate in use: the assumed one, moved toward the measured one as far as the evidence goes."}
      - {name: plan_rate_low, data_type: double, description: "The low end of its 90% range."}
      - {name: plan_rate_high, data_type: double, description: "The high end."}

  - name: effects
    description: "Each action's effect on each customer in its audience, and what it would earn."
    columns:
      - {name: snapshot_id, description: "The customer today."}
      - {name: customer_id, description: "The id as given; an email is in lower case."}
      - {name: draw, description: "A repeatable number from 0 to 1."}
      - {name: may_be_contacted, description: "Whether the plan may give them an action."}
      - {name: action, description: "The action."}
      - {name: capacity, description: "The most customers it can reach."}
      - {name: churn_reduction, description: "What it takes off their chance of staying away."}
      - {name: contact_cost, description: "Its cost, with the expected incentive."}
      - {name: expected_profit, description: "The reduction times the value of a save, less the cost."}

  - name: cancellations
    description: "Those who have cancelled by the word of the events or the customers file. Nothing is spent on keeping them."
    columns:
      - {name: customer_key, description: "The customer."}

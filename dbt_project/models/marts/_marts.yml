models:
  - name: customer_risk
    description: "Start here. One row per customer who has bought: their risk, its reasons, their worth and what to do."
    columns:
      - &customer_id {name: customer_id, data_type: string, description: The id as given; an email is in lower case.}
      - &as_of {name: as_of, data_type: date, description: The day scored on.}
      - {name: churn_probability, data_type: double, description: "The chance of no purchase within the window, or of the label. Null once churned."}
      - {name: risk_tier, data_type: string, description: The tier. `Churned` for those already gone; `Unscored` where no model could score them.}
      - {name: risk_percentile, data_type: double, description: The percentage of active customers whose risk is no higher.}
      - &reasons_raise_risk {name: reasons_raise_risk, data_type: boolean, description: "Whether the reasons push the risk up, or down."}
      - &reason_1 {name: reason_1, data_type: string, description: "The strongest reason, from the model that made the score."}
      - &reason_2 {name: reason_2, data_type: string, description: The second reason.}
      - &reason_3 {name: reason_3, data_type: string, description: The third reason.}
      - &recommended_action {name: recommended_action, data_type: string, description: The one action that earns most within the capacities and the budget; null for none.}
      - &expected_profit {name: expected_profit, data_type: double, description: churn_reduction × value_of_save − contact_cost.}
      - {name: do_not_contact, data_type: boolean, description: "Opted out, and so on no contact list."}
      - {name: open_campaign, data_type: string, description: "The open campaign that they are in, contacted or held out. They get no new action."}
      - &customer_value {name: customer_value, data_type: double, description: "Margin, and not revenue: revenue_if_retained times the assumed margin, unless a value is set."}
      - {name: revenue_at_risk, data_type: double, description: "What they would spend in a year if they stayed, less what they are expected to spend."}
      - {name: likely_next_order_date, data_type: date, description: The day by which an order is as likely as not; null if that is over a year away.}
      - {name: expected_purchases_window, data_type: double, description: Expected purchase days within the window.}
      - {name: expected_purchases_year, data_type: double, description: Expected purchase days within a year.}
      - {name: expected_revenue_window, data_type: double, description: Expected net revenue within the window.}
      - {name: expected_revenue_year, data_type: double, description: Expected net revenue within a year.}
      - {name: not_lapsing_1y_probability, data_type: double, description: "The Cox model's chance that no silence reaches the window within a year. It counts the silence so far, so it is not 1 − churn_probability."}
      - {name: return_probability, data_type: double, description: "For a lapsed customer, the chance of a purchase within the window."}
      - {name: first_purchase_date, data_type: date, description: The first purchase day.}
      - {name: last_purchase_date, data_type: date, description: The last purchase day.}
      - {name: purchases_total, data_type: bigint, description: "Days with a purchase, and not orders: two orders on one day count once."}
      - {name: spend_total, data_type: double, description: "Gross: all that they have spent, before refunds. See net_spend_total."}
      - {name: rfm_segment, data_type: string, description: "Champion, Loyal, New, Occasional, Slipping or Dormant."}
      - {name: net_spend_total, data_type: double, description: All that they have spent less all that was refunded.}
      - {name: refunds_total, data_type: double, description: "All that was refunded, dated or not."}
      - {name: revenue_if_retained, data_type: double, description: "Net revenue within a year if they stay, or if a lapsed customer returns."}
      - {name: value_of_save, data_type: double, description: "The margin on what they would spend in a year if they stayed or returned, less that if they did not; or the value that is set."}
      - {name: churn_reduction, data_type: double, description: "What the recommended action takes off their chance of staying away."}
      - {name: contact_cost, data_type: double, description: "What it costs, with the expected incentive."}
      - {name: mrr, data_type: double, description: "Monthly recurring revenue: what their subscriptions cost for a month. 0 in a trial."}
      - {name: mrr_at_risk, data_type: double, description: "That times their chance of leaving within the window; all of it if they have given notice."}
      - {name: next_renewal_date, data_type: date, description: "A subscriber's next billing day, or the end of their trial."}
      - {name: risk_if_silent_30d, data_type: double, description: "What churn_probability becomes if they do not buy in the next 30 days."}
      - {name: expected_revenue_window_low, data_type: double, description: "The low end of the 90% range of this customer's revenue within the window. Such ends do not add up."}
      - {name: expected_revenue_window_high, data_type: double, description: "Its high end; 0, and so below the expected, for anyone with under a 5% chance of buying."}

  - name: segment_risk
    description: "Start here. Churn by country, store or any other column with few values: one row for each value."
    config: {meta: {order_by: "segment, active_customers desc, segment_value"}}
    columns:
      - &segment {name: segment, data_type: string, description: "The column of the orders or the customers, or rfm_segment."}
      - {name: segment_value, data_type: string, description: "Its value. `(others)` pools those with under 10 active customers, and `(none)` is a blank."}
      - {name: customers, data_type: bigint, description: "The customers, lapsed ones too."}
      - {name: active_customers, data_type: bigint, description: Those with a churn probability.}
      - {name: expected_churners, data_type: double, description: The sum of their churn probabilities.}
      - {name: mean_churn_probability, data_type: double, description: Their expected churn rate.}
      - {name: revenue_at_risk, data_type: double, description: "Their revenue at risk, summed."}
      - {name: value_at_risk, data_type: double, description: "The margin on it, or the churn probability times a set value."}
      - {name: backtest_customers, data_type: bigint, description: "The backtest's customers who were then in this segment; null where the column may describe today."}
      - {name: backtest_predicted_rate, data_type: double, description: The share of them expected to churn.}
      - {name: backtest_actual_rate, data_type: double, description: The share who did.}
      - {name: revenue_at_risk_low, data_type: double, description: "The low end of the 90% range of revenue_at_risk."}
      - {name: revenue_at_risk_high, data_type: double, description: "The high end."}
      - {name: value_at_risk_low, data_type: double, description: "The low end of the 90% range of value_at_risk."}
      - {name: value_at_risk_high, data_type: double, description: "The high end."}
      - {name: currency, data_type: string, description: "Of the sums of money, if it is set or the data says."}

  - name: customer_segments
    description: Each customer's value of each segment. That of an order's column is from their last purchase.
    columns:
      - *customer_id
      - *segment
      - {name: segment_value, data_type: string, description: Its value; `(none)` is a blank.}

  - name: customer_scores
    description: The probability of every active customer, or of every row of a labelled table, churned or not.
    columns:
      - *customer_id
      - {name: as_of, data_type: date, description: "The day scored on, or the row's date."}
      - {name: churn_probability, data_type: double, description: The chance of churn. For a labelled row it comes from a model that never saw the row.}
      - {name: is_churned, data_type: boolean, description: Whether the customer churned; null while that is unknown.}
      - {name: split, data_type: string, description: "fit, validation or test. An order log has only test."}

  - name: purchase_chances
    description: Each active customer's chance of a purchase within each of the horizons.
    columns:
      - *customer_id
      - {name: within_days, data_type: integer, description: The horizon.}
      - {name: purchase_probability, data_type: double, description: The chance. At the window it is 1 − churn_probability.}

  - name: customer_features
    description: Each active customer's features at the as-of, a column each.
    columns:
      - {name: customer_id, description: The id as given; an email is in lower case.}
      - {name: fold, description: The fifth of a labelled table that the row is in; null otherwise.}

  - name: customer_attributes
    description: Each customer's attributes at the as-of, as `attr_*` columns, features or not.
    columns:
      - {name: customer_id, description: The id as given; an email is in lower case.}
      - {name: valid_from, description: The first day that the row holds; null if it is undated.}

  - name: risk_tier_summary
    description: Start here. One row per tier.
    config: {meta: {order_by: tier_rank}}
    columns:
      - &risk_tier {name: risk_tier, data_type: string, description: "The tier, from seeds/risk_tiers.csv."}
      - {name: tier_rank, data_type: integer, description: "1 for the riskiest tier."}
      - {name: lower_bound, data_type: double, description: The churn probability where the tier starts.}
      - {name: upper_bound, data_type: double, description: The churn probability where it ends.}
      - {name: tier_action, data_type: string, description: The tier's stock action. A customer's own is in customer_risk.}
      - &customers {name: customers, data_type: bigint, description: The number of customers.}
      - {name: customer_share, data_type: double, description: Their share of all customers.}
      - {name: mean_churn_probability, data_type: double, description: Their mean churn probability.}
      - &expected_churners {name: expected_churners, data_type: double, description: The sum of the churn probabilities.}
      - {name: revenue_at_risk, data_type: double, description: "Their revenue at risk, summed."}
      - &value_at_risk {name: value_at_risk, data_type: double, description: "The churn probability times the value of a save, summed."}
      - {name: revenue_at_risk_low, data_type: double, description: "The low end of the 90% range of revenue_at_risk."}
      - {name: revenue_at_risk_high, data_type: double, description: "The high end."}
      - {name: value_at_risk_low, data_type: double, description: "The low end of the 90% range of value_at_risk."}
      - {name: value_at_risk_high, data_type: double, description: "The high end."}
      - {name: currency, data_type: string, description: "Of the sums of money, if it is set or the data says."}

  - name: contact_list
    description: Start here. Whom to contact, best first. Without a value for customers, it goes by risk.
    config: {meta: {order_by: contact_rank}}
    columns: &list
      - {name: contact_rank, data_type: bigint, description: "1 for the highest expected profit."}
      - *customer_id
      - {name: email, data_type: string, description: The latest email. It is never a feature.}
      - {name: name, data_type: string, description: The latest name. It is never a feature.}
      - *recommended_action
      - *expected_profit
      - {name: churn_probability, data_type: double, description: "The chance of no purchase within the window, or of the label."}
      - *risk_tier
      - *customer_value
      - *reasons_raise_risk
      - *reason_1
      - *reason_2
      - *reason_3
      - {name: reference, data_type: string, description: "What the report shows for them: an id that is plainly a code, or else a hash of it."}

  - name: trial_list
    description: Contacts outside the plan that the next campaign would try, so that learning does not stop.
    config: {meta: {order_by: contact_rank}}
    columns: *list

  - name: customer_effects
    description: "Each action's effect on each customer in its audience."
    columns:
      - {name: customer_id, data_type: string, description: "The id as given; an email is in lower case."}
      - {name: action, data_type: string, description: "The action."}
      - {name: churn_reduction, data_type: double, description: "What it takes off their chance of churn, or of staying away; negative if it drives them off."}
      - {name: contact_cost, data_type: double, description: "What it costs, with the expected incentive."}

  - name: action_summary
    description: Start here. The plan by action. Every sum rests on the save rate, which is assumed until measured.
    config: {meta: {order_by: "cost desc, action"}}
    columns:
      - {name: action, data_type: string, description: "The action, from seeds/interventions.csv."}
      - {name: cost, data_type: double, description: What one contact costs.}
      - {name: save_rate, data_type: double, description: The share of would-be churners that it keeps; assumed until measured.}
      - {name: is_measured, data_type: boolean, description: "Whether campaigns have measured the save rate to within 30 points, or ruled out the assumed one."}
      - {name: capacity, data_type: bigint, description: The most customers it can reach; null for no limit.}
      - {name: customers, data_type: bigint, description: The customers who get it.}
      - {name: total_cost, data_type: double, description: "What that costs, with the expected incentives."}
      - {name: expected_saves, data_type: double, description: The churners that it should keep.}
      - {name: expected_profit, data_type: double, description: The value saved less the cost.}
      - {name: expected_value_saved, data_type: double, description: What those customers are worth.}
      - {name: return_on_cost, data_type: double, description: The profit over the cost.}
      - {name: audience, data_type: string, description: "active, or lapsed for a win-back."}
      - {name: expected_returns, data_type: double, description: "The lapsed customers that it should bring back."}
      - {name: save_rate_low, data_type: double, description: "The low end of the save rate's 90% range."}
      - {name: save_rate_high, data_type: double, description: "The high end."}
      - {name: expected_profit_low, data_type: double, description: "The profit at the low end of the save rate's range."}
      - {name: expected_profit_high, data_type: double, description: "At the high end."}
      - {name: break_even_save_rate, data_type: double, description: "The share of those who would have left that must be saved to cover the cost."}
      - {name: currency, data_type: string, description: "Of the sums of money, if it is set or the data says."}

  - name: run_summary
    description: Start here. One row about the run.
    columns:
      - *as_of
      - {name: first_day, data_type: date, description: The first purchase day.}
      - {name: window_days, data_type: integer, description: The silent days that count as churn.}
      - {name: is_generated, data_type: boolean, description: Whether the shop is generated.}
      - {name: is_labelled, data_type: boolean, description: Whether the input was a labelled table.}
      - {name: is_subscriptions, data_type: boolean, description: "Whether the input is a table of subscriptions."}
      - {name: is_replayed, data_type: boolean, description: Whether `churn backfill` made it afterwards.}
      - {name: trained_on, data_type: date, description: The as-of that the model was trained on.}
      - {name: backtest_date, data_type: date, description: The backtest's cutoff; null if history is too short.}
      - *customers
      - {name: active_customers, data_type: bigint, description: Those with a churn probability.}
      - *expected_churners
      - {name: revenue_at_risk, data_type: double, description: "The revenue at risk, summed."}
      - *value_at_risk
      - {name: churners_low, data_type: double, description: "The low end of a range that holds the number of churners 9 times in 10. Order logs only."}
      - {name: churners_high, data_type: double, description: Its high end.}
      - {name: mrr, data_type: double, description: "Monthly recurring revenue, for subscriptions."}
      - {name: mrr_at_risk, data_type: double, description: "How much of it is expected to leave within the window, notices included."}
      - {name: contacts, data_type: bigint, description: The customers with an action.}
      - {name: contact_cost, data_type: double, description: What contacting them costs.}
      - {name: expected_profit, data_type: double, description: "What it should earn, at the assumed save rates."}
      - {name: save_rates, data_type: string, description: "assumed, partly measured or measured."}
      - {name: break_even_probability, data_type: double, description: "With a flat value, the lowest probability at which a contact pays."}
      - {name: margin_rate, data_type: double, description: The assumed share of revenue that is profit.}
      - {name: customer_value, data_type: double, description: "The flat value, if set."}
      - {name: budget, data_type: double, description: "The budget, if set."}
      - {name: late_revenue_share, data_type: double, description: The share of last year's repeat revenue that followed a silence longer than the window.}
      - {name: suggested_window_days, data_type: integer, description: "A longer window, if that share is over half."}
      - {name: cox_customers, data_type: bigint, description: The customers that the Cox model was fitted on.}
      - {name: cox_events, data_type: bigint, description: The lapses among them.}
      - {name: cox_concordance, data_type: double, description: Its concordance on other customers.}
      - {name: cox_skipped_reason, data_type: string, description: "Why there is no Cox model, if so."}
      - {name: all_settings, data_type: string, description: "Every setting, as JSON."}
      - {name: revenue_at_risk_low, data_type: double, description: "The low end of the 90% range of revenue_at_risk."}
      - {name: revenue_at_risk_high, data_type: double, description: "The high end."}
      - {name: value_at_risk_low, data_type: double, description: "The low end of the 90% range of value_at_risk."}
      - {name: value_at_risk_high, data_type: double, description: "The high end."}
      - {name: currency, data_type: string, description: "Of the sums of money, if it is set or the data says."}
      - {name: expected_profit_low, data_type: double, description: "The profit at the low end of the save rate's range."}
      - {name: expected_profit_high, data_type: double, description: "At the high end."}
      - {name: break_even_save_rate, data_type: double, description: "The share of those who would have left that must be saved to cover the cost."}
      - {name: expected_saves, data_type: double, description: "The churners that the plan should keep."}
      - {name: expected_revenue_window, data_type: double, description: "What today's active customers are expected to spend within the window, net of refunds."}
      - {name: expected_revenue_window_low, data_type: double, description: "The low end of its 90% range."}
      - {name: expected_revenue_window_high, data_type: double, description: "Its high end."}

  - name: logistic_level
    description: On an order log, the shift that gives the logistic model the scoring model's churn rate.
    columns:
      - {name: log_odds, data_type: double, description: What is added to every customer's log odds.}

  - name: logistic_contributions
    description: Each term's part in each customer's logistic score, in plain SQL.
    columns:
      - *customer_id
      - {name: label, data_type: string, description: The term in words.}
      - {name: term_value, data_type: double, description: The customer's value of the term.}
      - {name: coefficient, data_type: double, description: The change in log odds for each unit of the term.}
      - {name: log_odds, data_type: double, description: That times the coefficient.}

  - name: logistic_scores
    description: Each active customer's probability by the logistic model, in plain SQL.
    columns:
      - *customer_id
      - {name: log_odds, data_type: double, description: The log odds of churn.}
      - {name: churn_probability, data_type: double, description: The logistic model's chance of churn.}

  - name: data_account
    description: What was read from each file and what was not, a sentence a row.
    config: {meta: {order_by: position}}
    columns:
      - {name: position, data_type: integer, description: The order to show them in.}
      - &input {name: input, data_type: string, description: "transactions, customers or events."}
      - {name: topic, data_type: string, description: "file, column, left out, set aside, note, missing days or later rows."}
      - {name: detail, data_type: string, description: The sentence.}

  - name: set_aside_rows
    description: Every input row that was not used.
    config: {meta: {order_by: "input, file_name, file_row"}}
    columns:
      - *input
      - {name: file_name, data_type: string, description: Its file.}
      - {name: file_row, data_type: bigint, description: "Its row there, as a spreadsheet would count."}
      - {name: reason, data_type: string, description: Why it was set aside.}
      - {name: cell, data_type: string, description: "The cell that could not be read, if any."}

  - name: renewals_due
    description: "The subscribers who renew within the next 91 days, by MRR at risk."
    config: {meta: {order_by: "mrr_at_risk desc, customer_id"}}
    columns:
      - {name: customer_id, data_type: string, description: "The customer."}
      - {name: next_renewal_date, data_type: date, description: "Their next billing day, or the end of their trial."}
      - {name: risk_tier, data_type: string, description: "Their tier, or Notice."}
      - {name: churn_probability, data_type: double, description: "Their chance of leaving within the window."}
      - {name: mrr, data_type: double, description: "Monthly recurring revenue: what their subscriptions cost for a month. 0 in a trial."}
      - {name: mrr_at_risk, data_type: double, description: "That times their chance of leaving within the window; all of it if they have given notice."}
      - {name: reason_1, data_type: string, description: "The strongest reason."}
      - {name: recommended_action, data_type: string, description: "The plan's action, if any."}

  - name: customer_stories
    description: "The customers in the report: up to 50,000, those to contact first."
    config: {meta: {order_by: customer_id}}
    columns:
      - {name: customer_id, data_type: string, description: "The customer."}
      - {name: reference, data_type: string, description: "What the report shows for them."}
      - {name: purchase_days_ago, data_type: string, description: "The days from each of their last 24 purchases to the as-of, with spaces between."}

  - name: revenue_forecast
    description: "What today's active customers are expected to spend in each month of the coming 365 days. New and returning customers, and sales with no customer, come on top."
    config: {meta: {order_by: month}}
    columns:
      - {name: month, data_type: date, description: "The month's first day."}
      - {name: days, data_type: bigint, description: "How many of its days lie ahead; the first and the last month may be partial."}
      - {name: expected_revenue, data_type: double, description: "Net of refunds."}
      - {name: expected_revenue_low, data_type: double, description: "The low end of a rough 90% range. Such ends do not add up."}
      - {name: expected_revenue_high, data_type: double, description: "Its high end."}
      - {name: currency, data_type: string, description: "Of the sums of money, if known."}

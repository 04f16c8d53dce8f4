models:
  - name: scores
    description: The scoring model's figures for each current or labelled snapshot.
    columns:
      - {name: snapshot_id, description: The customer at a cutoff.}
      - {name: churn_probability, description: "The chance of no purchase within the window, or of the label."}
      - {name: shared_error, description: How far it moves with one standard error in the forecast of the whole shop's level.}
      - {name: purchase_probability_30d, description: "The chance of a purchase within 30 days, or of still being subscribed then."}
      - {name: return_probability, description: "For a lapsed customer, the chance of a purchase within the window."}
      - {name: one_year_survival, description: The Cox model's chance of not lapsing within a year.}
      - {name: days_to_next_order, description: The days by which an order is as likely as not.}
      - {name: expected_purchases_window, description: Expected purchase days within the window.}
      - {name: expected_purchases_year, description: Expected purchase days within a year.}
      - {name: expected_revenue_window, description: Expected revenue within the window.}
      - {name: expected_revenue_year, description: Expected revenue within a year.}
      - {name: revenue_if_retained, description: "Expected revenue within a year, if they do not churn."}
      - {name: remaining_revenue, description: "A subscriber's expected revenue over five years."}
      - {name: risk_if_silent_30d, description: "The churn probability in 30 days, if they do not buy until then."}
      - {name: expected_revenue_window_low, description: "The low end of the customer's own 90% range."}
      - {name: expected_revenue_window_high, description: "Its high end."}
      - {name: revenue_variance, description: "Of their revenue within the window, by their own luck."}
      - {name: revenue_error, description: "The share by which everyone's revenue moves with one standard error in the total."}
      - {name: revenue_by_period, description: "Expected revenue in each coming period."}
      - {name: purchase_probabilities, description: The chance of a purchase within each of the horizons.}
      - {name: reasons_raise_risk, description: "Whether the reasons push the risk up, or down."}
      - {name: reason_1, description: "The strongest reason, from the model that made the score."}
      - {name: reason_2, description: The second reason.}
      - {name: reason_3, description: The third reason.}

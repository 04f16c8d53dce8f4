models:
  - name: purchase_days
    description: One row per customer and day with a purchase. Several orders on a day are one.
    columns:
      - &customer_key {name: customer_key, description: "The customer's number, in an order that their id decides."}
      - {name: purchase_date, description: "The shop's day, as written."}
      - &lines {name: lines, description: Lines bought that day.}
      - &spend {name: spend, description: "The amount bought that day, before returns."}
      - {name: undated_refunds, description: "What was refunded of it at some time. For value, never for features."}
      - &discount {name: discount, description: "The discount given, as a positive amount."}
      - &online_lines {name: online_lines, description: Lines bought online that day.}
      - &days_since_previous {name: days_since_previous, description: Days since the purchase before; null for the first.}
      - {name: next_purchase_date, description: "The next such day. For labels, never for features."}

  - name: return_days
    description: One row per customer and day with a return or a refund.
    columns:
      - *customer_key
      - {name: return_date, description: "The shop's day, as written."}
      - &returned_lines {name: returned_lines, description: Lines returned that day.}
      - &refunds {name: refunds, description: "The amount refunded that day, as a positive amount."}

  - name: cutoffs
    description: The as-of, and earlier days 30 apart.
    columns:
      - &cutoff_index {name: cutoff_index, description: "Cutoffs before the as-of, which is 0. Negative for the eve of a campaign."}
      - &cutoff_date {name: cutoff_date, description: The last day that the snapshot may see.}
      - &observed_days {name: observed_days, description: The days after the cutoff whose purchases are known.}
      - {name: is_backtest, description: The latest cutoff that has a whole window after it.}

  - name: sampled_snapshots
    description: "For an order log: everyone at the as-of, and a capped sample at each earlier cutoff."
    columns:
      - *customer_key
      - *cutoff_index
      - *cutoff_date
      - &is_active {name: is_active, description: Bought within the window that ends on the cutoff.}
      - &is_current {name: is_current, description: "The customer's snapshot at the as-of, or their latest row."}
      - &draw {name: draw, description: A repeatable number from 0 to 1 that decides the samples.}
      - &training_weight {name: training_weight, description: The customers that this row stands for in training; null outside the sample.}
      - &backtest_weight {name: backtest_weight, description: The customers that this row stands for in the backtest; null outside the sample.}
      - &split {name: split, description: "fit, validation or test. An order log has only test."}
      - &fold {name: fold, description: The fifth of a labelled table that the row is in; null otherwise.}

  - name: labelled_snapshots
    description: "For a labelled table: its rows, split 60/20/20 by chance or by time."
    columns:
      - *customer_key
      - *cutoff_index
      - *cutoff_date
      - *is_active
      - *is_current
      - *draw
      - *training_weight
      - *backtest_weight
      - *split
      - *fold
      - {name: is_churned, description: Whether the customer churned; null while that is unknown.}
      - &duration {name: duration, description: "Days until the customer lapsed or was last seen; in a labelled table, its duration column."}
      - {name: customer_value, description: "From the column that the setting of that name gives."}

  - name: campaign_snapshots
    description: "For an order log: a capped sample of campaigns' members, as they stood just before."
    columns: [*customer_key, *cutoff_index, *cutoff_date, *is_active, *is_current, *draw, *training_weight,
              *backtest_weight, *split, *fold]

  - name: snapshots
    description: The customers and cutoffs that get features, from either kind of input.
    columns:
      - {name: snapshot_id, description: The customer at a cutoff.}
      - {name: customer_id, description: The id as given; an email is in lower case.}
      - *customer_key
      - *cutoff_index
      - *cutoff_date
      - *is_active
      - *is_current
      - *draw
      - *training_weight
      - *backtest_weight
      - *split
      - *fold

  - name: snapshot_history
    description: "For features: each snapshot's cutoff."
    columns:
      - &snapshot_id {name: snapshot_id, description: The customer at a cutoff.}
      - *cutoff_date
      - *is_active

  - name: purchase_history
    description: "For features: each snapshot's purchase days, up to and including its cutoff."
    columns:
      - *snapshot_id
      - &days_ago {name: days_ago, description: Days before the cutoff; 0 is the cutoff day.}
      - *spend
      - *days_since_previous
      - *lines
      - *online_lines
      - *discount

  - name: return_history
    description: "For features: each snapshot's days with a return, up to and including its cutoff."
    columns:
      - *snapshot_id
      - *days_ago
      - *returned_lines
      - *refunds

  - name: line_history
    description: "For features: each snapshot's order lines, up to and including its cutoff, with the other columns of orders and customers as `attr_*`."
    columns:
      - *snapshot_id
      - *days_ago
      - {name: is_purchase, description: "Not a return, and of a positive amount where there are amounts."}
      - {name: is_return, description: A return or a refund.}
      - {name: amount, description: The row's total without tax and shipping; negative for a return.}
      - {name: order_id, description: "The order, where known."}
      - {name: quantity, description: "Units, where known."}
      - {name: product_id, description: "The product, where known."}
      - {name: category, description: "The product's category, where known."}
      - {name: channel, description: "The sales channel, where known."}
      - *discount

  - name: event_history
    description: "For features: each snapshot's events, up to and including its cutoff."
    columns:
      - *snapshot_id
      - *days_ago
      - {name: event_type, description: "Such as email_sent, email_opened, session, cart_created or support_contact."}
      - {name: value, description: The points earned or redeemed.}

  - name: attribute_history
    description: "For features: the usable `attr_*` columns as they stood at each cutoff."
    columns:
      - *snapshot_id

  - name: labels
    description: What followed each sampled snapshot. The window is (cutoff, cutoff + window_days].
    columns:
      - *snapshot_id
      - *observed_days
      - {name: is_label_mature, description: Whether the whole window has passed.}
      - {name: is_churned, description: No purchase in the window; null while it is open.}
      - {name: days_to_event, description: "Days until the next purchase, a subscriber's leaving, or a former one's return; null if none has been seen."}
      - {name: purchases_in_window, description: Purchase days in the window; null while it is open.}
      - {name: revenue_in_window, description: "What they spent in it, net of refunds; null while it is open."}
      - *duration
      - {name: has_lapsed, description: "Whether the duration ended in a lapse, and not at the as-of."}

  - name: subscription_terms
    description: "Each subscription, placed among its customer's others."
    columns:
      - {name: customer_key, description: "The customer."}
      - {name: started_on, description: "Its first day."}
      - {name: ended_on, description: "The first day without it; null until that has come."}
      - {name: notice_on, description: "The day on which its end was asked for, if that is known and has come."}
      - {name: plan, description: "Its plan."}
      - {name: mrr, description: "Its price for a month."}
      - {name: seats, description: "Its seats."}
      - {name: interval_months, description: "The months between its billing days."}
      - {name: run, description: "The customer's unbroken stretch of subscriptions, from 1."}
      - {name: spell, description: "The same, with gaps within the grace bridged."}
      - {name: paid_from, description: "The day after any trial."}
      - {name: billed_from, description: "The day from which renewals are counted."}
      - {name: days_in_spell, description: "Days from the spell's start to its own."}
      - {name: days_to_end, description: "Days from its start to its end."}
      - {name: days_to_trial_end, description: "Days from its start to paid_from."}
      - {name: price_change, description: "The MRR that started on its day over that which it replaced, less 1."}
      - {name: is_same_offer, description: Whether that one had the same plan and seats.}

  - name: subscription_runs
    description: "Each unbroken stretch in which a customer had a subscription."
    columns:
      - {name: customer_key, description: "The customer."}
      - {name: started_on, description: "Its first day."}
      - {name: ended_on, description: "The first day without one."}
      - {name: next_started_on, description: "The first day of the next run."}
      - {name: left_on, description: "The end of its spell: the day of churn, once the grace is over."}

  - name: activity_spans
    description: "Each purchase day or run of subscriptions, with how long it keeps the customer active."
    columns:
      - {name: customer_key, description: "The customer."}
      - {name: started_on, description: "Its day."}
      - {name: next_started_on, description: "That of the next."}
      - {name: active_until, description: "The first day on which it no longer does."}

  - name: notices
    description: "The cutoffs at which a customer had given notice on all that they had."
    columns:
      - {name: customer_key, description: "The customer."}
      - {name: cutoff_index, description: "The cutoff."}

  - name: dated_terms
    description: "One row: which terms stand in the table as they were at the time, and so may be features."
    columns:
      - {name: is_plan_dated, description: "Whether the plan does."}
      - {name: is_mrr_dated, description: "Whether the price does."}
      - {name: is_interval_dated, description: "Whether the billing interval does. The model needs it either way."}
      - {name: is_seats_dated, description: "Whether the seats do."}

  - name: subscription_history
    description: "Each snapshot's subscriptions, as they were known at its cutoff."
    columns:
      - {name: snapshot_id, description: "The customer at a cutoff."}
      - {name: days_ago, description: "Days from its start to the cutoff."}
      - {name: subscribed_days, description: "Days from its spell's start to the cutoff."}
      - {name: spell, description: "The customer's spell, from 1."}
      - {name: interval_months, description: "The months between its billing days."}
      - {name: price_change, description: "The MRR that started on its day over that which it replaced, less 1."}
      - {name: is_same_offer, description: Whether that one had the same plan and seats.}
      - {name: is_running, description: "Whether it ran at the cutoff."}
      - {name: ended_days_ago, description: "Days since its end, if it had ended."}
      - {name: is_in_trial, description: "Whether its trial was still on."}
      - {name: days_to_renewal, description: "Days to its next billing day, if it ran."}
      - {name: plan, description: "Its plan, unless that may be today's."}
      - {name: mrr, description: "Its price for a month, unless that may be today's."}
      - {name: seats, description: "Its seats, unless they may be today's."}

  - name: subscriber_labels
    description: "The rows of `labels` for subscribers."
    columns:
      - {name: snapshot_id, description: "The customer at a cutoff."}
      - {name: observed_days, description: "The days after the cutoff whose outcome is known."}
      - {name: is_label_mature, description: "Whether they cover the window."}
      - {name: is_churned, description: "Whether they left within the window, or if they had left, stayed away."}
      - {name: days_to_event, description: "Days until they left, or came back."}
      - {name: purchases_in_window, description: "Always null."}
      - {name: revenue_in_window, description: "Their MRR, earned day by day."}
      - {name: duration, description: "Days until that event, or as far as is known."}
      - {name: has_lapsed, description: "Whether they left in that time."}

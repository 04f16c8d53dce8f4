# A description's first sentence names the feature in reasons, rules and charts. Under `meta`:
#   unit            days, money or share: how a value is shown
#   phrase          the wording as a reason; {} is the value and {s} a plural ending.
#                   For a boolean, write "if true / if false".
#   counts_toward   another feature that says the same thing, and stands for this one in reasons
#   grows_with_time true for a total that rises in any shop, and so is no sign of drift
#   is_model_input  false for a column that is only published
models:
  - name: rfm_features
    description: Recency, frequency and money. A purchase is a day with a sale.
    columns:
      - &snapshot_id
        name: snapshot_id
        description: The customer at a cutoff.
      - name: recency_days
        description: Days since the last purchase. 0 on the cutoff day.
        config: {meta: {unit: days}}
      - name: tenure_days
        description: Days since the first purchase.
        config: {meta: {unit: days, grows_with_time: true, phrase: "first bought {} day{s} ago"}}
      - name: purchases_30d
        description: Purchases in the last 30 days.
        config: {meta: {counts_toward: purchases_90d}}
      - name: spend_30d
        description: Spend in the last 30 days.
        config: &recent_spend {meta: {unit: money, counts_toward: spend_365d}}
      - name: purchases_90d
        description: Purchases in the last 90 days.
        config: {meta: {phrase: "{} purchase{s} in the last 90 days"}}
      - name: spend_90d
        description: Spend in the last 90 days.
        config: *recent_spend
      - name: purchases_180d
        description: Purchases in the last 180 days.
        config: &frequency {meta: {counts_toward: purchases_total}}
      - name: spend_180d
        description: Spend in the last 180 days.
        config: *recent_spend
      - name: purchases_365d
        description: Purchases in the last year.
        config: *frequency
      - name: spend_365d
        description: Spend in the last year.
        config: {meta: {unit: money, phrase: "spent {} in the last year"}}
      - name: purchases_total
        description: Purchases in all.
        config: {meta: {grows_with_time: true, phrase: "{} purchase{s} in all"}}
      - name: spend_total
        description: Spend in all. Before returns.
        config: *recent_spend
      - name: average_order_value
        description: Average order value. The spend per purchase day.
        config: {meta: {unit: money, phrase: "spends {} per purchase"}}

  - name: rfm_segments
    description: The classic RFM scores of active customers. They are for people; models use the figures.
    columns:
      - *snapshot_id
      - name: recency_score
        description: Recency score. 1 to 5, where 5 is the fifth who bought last.
        config: &published_only {meta: {is_model_input: false}}
      - name: frequency_score
        description: Frequency score. 1 to 5, by purchases in the last year.
        config: *published_only
      - name: monetary_score
        description: Monetary score. 1 to 5, by spend in the last year.
        config: *published_only
      - name: rfm_segment
        description: RFM segment. Champion, Loyal, New, Occasional, Slipping or Dormant.
        config: *published_only

  - name: rhythm_features
    description: Whether the customer is speeding up or cooling off, and how regular they are.
    columns:
      - *snapshot_id
      - name: purchase_trend
        description: Purchase trend. The last 90 days' purchases over those of the 90 before, plus 1.
        config: {meta: {counts_toward: purchases_90d}}
      - name: spend_trend
        description: Spend trend. The last 90 days' spend over that of the 90 before, plus 1.
        config: {meta: {counts_toward: spend_365d}}
      - name: decayed_purchases_30d
        description: Purchases, fading by half in 30 days.
        config: {meta: {counts_toward: purchases_90d}}
      - name: decayed_purchases_120d
        description: Purchases, fading by half in 120 days.
        config: *frequency
      - name: decayed_purchases_365d
        description: Purchases, fading by half in a year.
        config: *frequency
      - name: decayed_spend_120d
        description: Spend, fading by half in 120 days.
        config: *recent_spend
      - name: mean_gap_days
        description: Usual days between purchases. Null after a single purchase.
        config: &timing {meta: {unit: days, counts_toward: recency_days}}
      - name: last_gap_days
        description: Days between the last two purchases.
        config: *timing
      - name: longest_gap_days
        description: Longest gap between purchases, in days.
        config: *timing
      - name: gap_variation
        description: Irregularity of purchases. The gaps' standard deviation over their mean.
        config: {meta: {counts_toward: recency_days}}
      - name: overdue_ratio
        description: Silence as a multiple of the usual gap.
        config: {meta: {counts_toward: recency_days}}
      - name: same_season_purchases
        description: Purchases in the coming season in earlier years. The season is the next 180 days.
        config: {meta: {grows_with_time: true, phrase: "{} purchase{s} in this season of earlier years"}}
      - name: earlier_purchase_days
        description: Days ago of earlier purchases. The hazard model finds anniversaries in this list.

  - name: basket_features
    description: What orders look like, over the customer's whole history.
    columns:
      - *snapshot_id
      - name: lines_per_purchase
        description: Lines per purchase.
        config: {meta: {phrase: "{} line{s} per purchase"}}
      - name: return_rate
        description: Return rate. Returned lines over lines bought.
        config: {meta: {unit: share, counts_toward: refunded_share}}
      - name: refunded_share
        description: Share of spend refunded.
        config: {meta: {unit: share, phrase: "returned {} of what they spent"}}
      - name: online_share
        description: Share of lines bought online.
        config: {meta: {unit: share, phrase: "buys {} online"}}
      - name: discount_share
        description: Discount share. Discounts over the price before them.
        config: {meta: {unit: share, phrase: "gets {} off on average"}}

  - name: category_features
    description: How widely the customer shopped in the last year.
    columns:
      - *snapshot_id
      - name: category_diversity
        description: Categories bought in the last year.
      - name: category_entropy
        description: Spread over categories. The entropy of the last year's lines, in bits.
        config: {meta: {counts_toward: category_diversity}}

  - name: engagement_features
    description: What the customer does between purchases. Empty without an events file.
    columns:
      - *snapshot_id
      - name: email_open_rate_180d
        description: Share of emails opened. Over 180 days.
        config: {meta: {unit: share, phrase: "opens {} of emails"}}
      - name: email_click_rate_180d
        description: Share of emails clicked. Over 180 days.
        config: {meta: {unit: share, counts_toward: email_open_rate_180d}}
      - name: sessions_90d
        description: Visits in the last 90 days.
        config: {meta: {phrase: "{} visit{s} in the last 90 days"}}
      - name: days_since_session
        description: Days since the last visit.
        config: {meta: {unit: days, phrase: "last visited {} day{s} ago"}}
      - name: cart_abandonment_90d
        description: Share of carts abandoned. Over 90 days.
        config: {meta: {unit: share, phrase: "abandoned {} of carts in 90 days"}}
      - name: support_contacts_365d
        description: Support contacts in the last year.
        config: {meta: {phrase: "{} support contact{s} in the last year"}}
      - name: points_used_share
        description: Share of loyalty points used.
        config: {meta: {unit: share, phrase: "has used {} of loyalty points"}}

  - name: attribute_features
    description: >
      Loyalty tier and every other usable attribute as it stood at the cutoff, as `attr_*` columns.
      Each is worded by its header unless it is described here.
    columns:
      - *snapshot_id

  - name: segment_features
    description: >
      The value of each of the orders' segments at the last purchase, as `latest_*` columns. A model
      uses one only if it tells churners apart beyond recency, frequency and tenure.
    columns:
      - *snapshot_id

  - name: subscription_features
    description: A subscriber's tenure, contract and terms.
    columns:
      - *snapshot_id
      - name: subscribed_days
        description: Days subscribed. Since they last started or came back.
        config: {meta: {unit: days, grows_with_time: true, phrase: "subscribed for {} day{s}"}}
      - name: days_since_signup
        description: Days since the first subscription began.
        config: {meta: {unit: days, grows_with_time: true, counts_toward: subscribed_days}}
      - name: days_since_last_start
        description: Days since the latest subscription or period began.
        config: {meta: {is_model_input: false}}
      - name: days_since_leaving
        description: Days since they left.
        config: {meta: {unit: days, phrase: "left {} day{s} ago"}}
      - name: earlier_spells
        description: Times they have left and come back.
        config: {meta: {grows_with_time: true, phrase: "has left and come back {} time{s}"}}
      - name: running_subscriptions
        description: Running subscriptions.
        config: {meta: {phrase: "has {} running subscription{s}"}}
      - name: billing_months
        description: Months between bills. Of the longest contract.
        config: {meta: {phrase: "is billed for {} month{s} at a time"}}
      - name: days_to_renewal
        description: Days to the next renewal. Of the contract that renews last.
        config: {meta: {unit: days, phrase: "renews in {} day{s}"}}
      - name: is_in_trial
        description: In a trial.
        config: {meta: {phrase: "is in a trial / is not in a trial"}}
      - name: plan
        description: Plan.
        config: {meta: {phrase: "is on the plan {}"}}
      - name: monthly_price
        description: Price for a month.
        config: {meta: {unit: money, phrase: "pays {} a month"}}
      - name: seats
        description: Seats.
        config: {meta: {phrase: "has {} seat{s}"}}
      - name: days_since_price_rise
        description: Days since their price rose. For the same plan and seats.
        config: {meta: {unit: days, grows_with_time: true, phrase: "price rose {} day{s} ago"}}
      - name: has_upgraded
        description: Upgraded in the last 180 days.
        config: {meta: {phrase: upgraded in the last 180 days / has not upgraded lately}}
      - name: has_downgraded
        description: Downgraded in the last 180 days.
        config: {meta: {phrase: began to pay less in the last 180 days / has not downgraded lately}}

  - name: event_features
    description: For subscribers, the count and the value of each of the commonest types of event, over 30 and 90 days.
    columns:
      - *snapshot_id

models:
  - name: shop_days
    description: The whole shop's purchases on each day, from which the season is read.
    columns:
      - {name: days_ago, description: Days before the as-of.}
      - {name: purchases, description: Purchases that day; null where the export is missing.}

  - name: period_outcomes
    description: What each training snapshot bought in each 30-day period after its cutoff.
    columns:
      - &snapshot_id {name: snapshot_id, description: The customer at a cutoff.}
      - {name: period, description: "1 for days 1 to 30, and so on."}
      - {name: purchases, description: Purchase days in the period.}
      - {name: spend, description: "What they spent in it, net of refunds."}

  - name: training_set
    description: The sampled rows of `features`, less `customer_id`, with the columns of `labels` and `campaign_exposure`.
    columns:
      - *snapshot_id

  - name: trained_features
    description: The feature catalog as it was in training. It is stored with the model.
    columns:
      - {name: position, data_type: integer, description: The order to show them in.}
      - {name: feature, data_type: string, description: The feature's column.}
      - {name: label, data_type: string, description: The feature in words.}
      - {name: is_category, data_type: boolean, description: Whether it is text.}
      - {name: unit, data_type: string, description: "days, money, share or flag; null for a plain number."}
      - {name: phrase, data_type: string, description: Its wording as a reason.}
      - {name: counts_toward, data_type: string, description: The feature that stands for it in reasons.}
      - {name: is_model_input, data_type: boolean, description: Whether models may use it.}
      - {name: grows_with_time, data_type: boolean, description: Whether it rises in any shop.}
      - {name: checksum, data_type: string, description: "Of its model's SQL, so that scoring notices a change."}
      - {name: upstream_checksum, data_type: string, description: "The same for every model, macro and var that it reads."}
      - {name: model_name, data_type: string, description: Its feature model.}

  - name: campaign_exposure
    description: Sampled snapshots whose window overlaps a campaign that the customer was in.
    columns:
      - *snapshot_id
      - {name: campaign_days, description: Days from the cutoff to the start of each.}
      - {name: campaign_weights, description: The customer's untreated weight in each.}
      - {name: untreated_weight, description: Their product.}

  - name: features
    description: Every snapshot with the columns of `snapshots` of every feature model, and as `value_*`, of `order_values`.
    columns:
      - *snapshot_id

  - name: feature_catalog
    description: Each feature's type and wording, from its YAML.
    columns:
      - {name: position, description: The order to show them in.}
      - {name: feature, description: The feature's column.}
      - {name: label, description: The feature in words.}
      - {name: is_category, description: Whether it is text.}
      - {name: unit, description: "days, money, share or flag; null for a plain number."}
      - {name: phrase, description: Its wording as a reason.}
      - {name: counts_toward, description: The feature that stands for it in reasons.}
      - {name: is_model_input, description: Whether models may use it.}
      - {name: grows_with_time, description: Whether it rises in any shop.}
      - {name: checksum, description: "Of its model's SQL, so that scoring notices a change."}
      - {name: upstream_checksum, description: "The same for every model, macro and var that it reads."}
      - {name: model_name, description: Its feature model.}

  - name: order_values
    description: What each snapshot's customer had spent, net of refunds.
    columns:
      - *snapshot_id
      - {name: net_spend_total, description: In all.}
      - {name: largest_net_spend, description: "On their largest purchase day, if every dated refund was of that one."}
      - {name: window_purchases, description: "Their purchase days in the window up to the cutoff."}
      - {name: window_net_spend, description: "In that window."}

  - name: snapshot_segments
    description: Each snapshot's value of each segment, as it stood at the cutoff.
    columns:
      - *snapshot_id
      - {name: segment, description: The column's name in the input.}
      - {name: segment_value, description: Its value.}

  - name: campaign_balance
    description: "Whether the arms of each campaign that was drawn elsewhere were alike beforehand."
    columns:
      - {name: campaign, description: "The campaign."}
      - {name: is_randomised, description: "Whether they differed no more than by chance."}
      - {name: least_even_feature, description: "The feature in which they differed most."}

  - name: randomised_members
    description: The rows of `campaign_outcomes`, less the campaigns that were not randomised.

  - name: subscriber_values
    description: "What each subscriber paid at a cutoff, for money and not for risk."
    columns:
      - {name: snapshot_id, description: "The customer at a cutoff."}
      - {name: monthly_price, description: "What they pay for a month, will pay after a trial, or last paid."}
      - {name: mrr, description: "The same, but 0 in a trial and after leaving."}
      - {name: plan, description: "The plan that they pay most for."}
      - {name: days_to_renewal, description: "Days until that one renews."}

  - name: later_price_rises
    description: "Where a subscriber's price rose after the cutoff. The hazard model follows a snapshot no further."
    columns:
      - {name: snapshot_id, description: "The customer at a cutoff."}
      - {name: days_to_price_rise, description: "Days from the cutoff to the first such rise."}

  - name: past_cohorts
    description: "Those who were active on a cutoff's date in an earlier year, from a sample of 50,000 customers."
    columns:
      - {name: cutoff_index, description: "The cutoff that looks back."}
      - {name: years_back, description: "1, 2 or 3."}
      - {name: customers, description: "How many were active on that date."}
      - {name: churners, description: "How many of them bought nothing in the window after it."}
      - {name: purchases_before, description: "Their purchase days in the window up to it."}
      - {name: purchases_after, description: "And in the window after it."}
      - {name: revenue_before, description: "Their net revenue in the window up to it."}
      - {name: revenue_after, description: "And in the window after it."}

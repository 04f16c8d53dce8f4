models:
  - name: stg_customers
    description: One row per customer who had bought by the as-of.
    columns:
      - {name: customer_key, description: "The customer's number, in an order that their id decides."}
      - &customer_id {name: customer_id, description: The id as given; an email is in lower case.}
      - {name: draw, description: A repeatable number from 0 to 1 that decides the samples.}

  - name: stg_transactions
    description: "Order lines up to the as-of, with the export's other columns as `attr_*`."
    columns:
      - *customer_id
      - {name: order_date, description: "The shop's day, as written."}
      - {name: is_purchase, description: "Not a return, and of a positive amount where there are amounts."}
      - {name: is_return, description: A return or a refund.}
      - {name: amount, description: The row's total without tax and shipping; negative for a return.}
      - {name: order_id, description: "The order, where known."}
      - {name: quantity, description: "Units, where known."}
      - {name: product_id, description: "The product, where known."}
      - {name: category, description: "The product's category, where known."}
      - {name: channel, description: "The sales channel, where known."}
      - {name: is_online, description: Whether the channel is a web shop or an app.}
      - {name: discount, description: "The discount given, as a positive amount."}
      - {name: undated_refund, description: "What was refunded of this row, on a day that the export does not give."}

  - name: stg_events
    description: Events of known customers, with the usual other names of each type mapped to ours.
    columns:
      - &customer_key {name: customer_key, description: "The customer's number, in an order that their id decides."}
      - {name: event_date, description: The event's day.}
      - {name: event_type, description: "Such as email_sent, email_opened, session, cart_created or support_contact."}
      - {name: value, description: The points earned or redeemed.}

  - name: stg_attributes
    description: Each customer's attributes, as `attr_*` columns, with the days they held.
    columns:
      - *customer_key
      - {name: valid_until, description: The first day that the next row holds.}
      - *customer_id
      - {name: valid_from, description: The first day that the row holds; null if it is undated.}

  - name: stg_contacts
    description: One row per customer with an email, a name or an opt-out.
    columns:
      - *customer_id
      - {name: email, description: The latest email. It is never a feature.}
      - {name: name, description: The latest name. It is never a feature.}
      - {name: do_not_contact, description: "Opted out, and so on no contact list."}

  - name: settings
    description: One row with the checked settings and what was learned of the data. A column named after a setting holds its value.
    columns:
      - {name: as_of, description: The day scored on.}
      - {name: first_day, description: The first purchase day.}
      - {name: trained_on, description: "The as-of that the model was, or is being, trained on."}
      - {name: period_days, description: The days between cutoffs.}
      - {name: is_generated, description: Whether the shop is generated.}
      - {name: is_labelled, description: Whether the input is a labelled table.}
      - {name: is_subscriptions, description: "Whether the input is a table of subscriptions."}
      - {name: is_scoring, description: "Whether the stored model is used, and nothing is trained."}
      - {name: is_subset, description: Whether the data holds only some of the customers.}
      - {name: is_split_by_time, description: Whether a labelled table has dated rows.}
      - {name: currency, description: "Of the amounts, if it is set or the data says."}
      - {name: has_amounts, description: Whether the orders have amounts.}
      - {name: has_undated_refunds, description: Whether a column or a status tells of refunds that have no rows.}
      - {name: has_personal_ids, description: Whether the ids are names or phone numbers.}
      - {name: all_settings, description: "Every setting, as JSON."}
      - {name: model_settings, description: "Those that scoring inherits, as JSON."}
      - {name: as_of_note, description: "Why later rows are not used, if so."}
      - {name: id_type, description: "The type of the source's ids, unless it is text."}
      - {name: reference_key, description: The secret behind the report's references.}
      - {name: folder, description: "The results' folder, which may be relative to the database's."}
      - {name: target, description: dbt's target.}
      - {name: landed_schema, description: Where the landed tables are.}
      - {name: inputs, description: The optional files and columns that were given.}
      - {name: campaigns, description: The campaigns on record.}

  - name: missing_days
    description: Stretches of days that the export is missing.
    columns:
      - {name: first_day, description: The first day missing.}
      - {name: last_day, description: The last.}

  - name: stg_outcomes
    description: The rows of a labelled table.
    columns:
      - *customer_id
      - {name: snapshot_date, description: "The row's date, if it has one."}
      - {name: is_churned, description: The label; null for a customer to score.}
      - {name: duration, description: How long they stayed.}
      - {name: is_control, description: "Whether the row was held out of an experiment; null if it was in none."}
      - {name: action, description: "Its action otherwise."}
      - {name: customer_value, description: "From the column that the setting of that name gives."}
      - {name: first_copy, description: The first customer whose row this one repeats; else its own.}

  - name: stg_attribute_columns
    description: One row per `attr_*` column.
    columns:
      - {name: column_name, description: The column.}
      - {name: header, description: Its name in the input.}
      - {name: input, description: transactions or customers.}
      - {name: is_dated, description: Whether its rows have dates.}
      - {name: is_feature, description: Whether past cutoffs may see it.}
      - {name: is_segment, description: Whether it has few values.}

  - name: stg_account
    description: What was read from each input and what was not.
    columns:
      - {name: position, description: The order to show them in.}
      - &input {name: input, description: "transactions, customers or events."}
      - {name: topic, description: "file, column, left out, set aside, note or missing days."}
      - {name: detail, description: The sentence.}

  - name: stg_set_aside_rows
    description: Every input row that was not used.
    columns:
      - *input
      - {name: file_name, description: Its file.}
      - {name: file_row, description: "Its row there, as a spreadsheet would count."}
      - {name: reason, description: Why it was set aside.}
      - {name: cell, description: "The cell that could not be read, if any."}

  - name: stg_members
    description: "Everyone in a campaign on record, or in the experiment that a labelled table records."
    columns:
      - {name: campaign, description: "The campaign's name."}
      - {name: started_on, description: "The day that it started."}
      - {name: ends_on, description: "The last day of its window."}
      - {name: customer_id, description: "The id as given; an email is in lower case."}
      - {name: action, description: "The action; null in a control group that all actions share."}
      - {name: is_control, description: "Whether they were held out."}
      - {name: churn_probability, description: "Their chance of staying away when it started, if it was drawn here."}
      - {name: customer_value, description: "What saving them was then worth."}
      - {name: cost, description: "What contacting them was expected to cost."}
      - {name: customer_key, description: "The customer's number."}
      - {name: draw, description: "A repeatable number from 0 to 1."}
      - {name: is_imported, description: "Whether it was drawn elsewhere."}

  - name: stg_subscriptions
    description: "The subscriptions as they were known at the as-of. A pause splits one in two."
    columns:
      - {name: customer_id, description: "The customer."}
      - {name: started_on, description: "Its first day."}
      - {name: ended_on, description: "The first day without it; null until that has come."}
      - {name: notice_on, description: "The day on which its end was asked for, if that is known and has come."}
      - {name: plan, description: "Its plan."}
      - {name: mrr, description: "Its price for a month."}
      - {name: seats, description: "Its seats."}
      - {name: interval_months, description: "The months between its billing days."}
      - {name: trial_ends_on, description: "The day on which its trial ends."}
      - {name: is_paused, description: Whether it is paused at the as-of.}
      - {name: is_trial, description: "Whether the whole row is a trial."}

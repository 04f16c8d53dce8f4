models:
  - name: stg_customers
    description: One row per customer who had bought by the as-of.
    columns:
      - &customer_key {name: customer_key, description: "The customer's number, in an order that their id decides."}
      - &customer_id {name: customer_id, description: The id as given; an email is in lower case.}
      - {name: draw, description: A repeatable number from 0 to 1 that decides the samples.}

  - name: stg_transactions
    description: Order lines up to the as-of.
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

  - name: stg_events
    description: Events of known customers, with the usual other names of each type mapped to ours.
    columns:
      - *customer_key
      - {name: event_date, description: The event's day.}
      - {name: event_type, description: "Such as email_sent, email_opened, session, cart_created or support_contact."}
      - {name: value, description: The points earned or redeemed.}

  - name: stg_attributes
    description: Each customer's attributes, as `attr_*` columns, with the days they held.
    columns:
      - *customer_key
      - {name: valid_until, description: The first day that the next row holds.}
      - {name: valid_from, description: The first day that the row holds; null if it is undated.}

  - name: stg_contacts
    description: One row per customer with an email, a name or an opt-out.
    columns:
      - *customer_id
      - {name: email, description: The latest email. It is never a feature.}
      - {name: name, description: The latest name. It is never a feature.}
      - {name: do_not_contact, description: "Opted out, and so on no contact list."}

# What is known about headers. Case, spacing, accents and punctuation are ignored.
#
# Each role lists its names in groups, best first. The first group that matches decides, and two
# matches within one group are a question for the user. A plain name is a group of one.
#
# The amount comes from the first entry of `amount_from` whose roles are all present:
#   amount      revenue as it stands
#   total       less the tax, shipping and tip columns
#   unit_price  times the quantity
orders:
  amount_from: [[amount], [total], [unit_price]]
  not_sales:
    [failed, failure, void, voided, cancelled, canceled, declined, rejected, expired, draft,
     deleted, abandoned, fraud, test, storniert, pending payment, unpaid, trash]
  refunded: [refunded, returned]
  returns: [refund, return, returned, credit note, credit memo, chargeback]
  # Headers whose value may be repeated on every line of an order.
  order_level:
    [total, order total, grand total, total amount, total price, order amount, order value,
     order total amount, subtotal, order subtotal, invoice total, total paid]
  columns:
    customer_id: &customer_id
      - customer unique id
      - customer id
      - [customer number, customer no, customer nr, customer key, customer code, customer ref,
         cust id, cust no, client id, client number, client no, buyer id,
         shopper id, member id, donor id, subscriber id, kundennummer, kunden id]
      - [user id, account id, account number, contact id]
      - [customer, client, cust, buyer, user, member, kunde]
    email: &email
      - [customer email, customer email address, buyer email, client email]
      - [email, email address]
      - [billing email, contact email, user email]
    name: [customer name, full name, billing name]
    first_name: &first_name [first name, billing first name, customer firstname]
    last_name: &last_name [last name, billing last name, customer lastname, surname]
    do_not_contact: &do_not_contact [do not contact, [opt out, opted out, unsubscribed]]
    accepts_marketing: &accepts_marketing
      [accepts marketing, accepts email marketing, marketing opt in, marketing consent]
    ordered_at:
      - ordered at
      - [order date, order datetime, order date time, order timestamp, date ordered, ordered on,
         purchase date, purchased at, purchased on, date of purchase, order purchase timestamp,
         transaction date, transaction datetime, transaction timestamp, txn date, trans date,
         invoice date, sale date, sales date, placed at, order placed, order created at,
         bestelldatum]
      - [date, datetime, timestamp, day, datum, fecha]
      - [created at, created, created date, date created, date created gmt, created on,
         order time, transaction time]
      - [paid at, paid date, date paid, payment date, processed at]
    amount:
      - amount
      - [net amount, net sales, net revenue, net total, line total, line amount, row total,
         revenue, sales, sales amount, sale amount, purchase amount, transaction amount, spend,
         betrag, umsatz]
      - [subtotal, order subtotal]
      - [value, payment value]
    total:
      - [total, order total, grand total, total amount, total price, order amount, order value,
         order total amount, invoice total, total paid, amount paid, gross amount]
    unit_price: [[unit price, item price, price each, price per unit], price]
    tax: [[tax, taxes, tax amount, tax total, total tax, order tax, sales tax, vat, vat amount]]
    shipping:
      - [shipping, shipping amount, shipping total, total shipping, shipping cost, shipping fee,
         delivery fee, freight, postage]
    tip: [[tip, tips, gratuity]]
    refunded:
      - [refunded amount, amount refunded, refund amount, refunded total, total refunded,
         refund total, refunds]
    quantity: [quantity, [qty, units, quantity ordered, qty ordered, item quantity, menge]]
    order_id:
      - order id
      - [order number, order no, order nr, order ref, bestellnummer]
      - [invoice, invoice no, invoice number, invoice id]
      - [transaction id, transaction number, txn id, receipt id, receipt number]
      - order
    product_id: [product id, sku, stock code, item id, product code, product, item]
    category: [category, product category, item category, product type, department]
    channel: [channel, sales channel, order channel]
    discount: [discount, discount amount, discounts, total discount, discount total]
    status: [financial status, payment status, order status, status]
    cancelled_at: [cancelled at, canceled at, cancelled, canceled, is cancelled]
    row_type: [transaction type, event type, type]
    currency: [currency, currency code, order currency]

# A source is recognised when its file has every header of one `recognised_by` entry. Its roles
# replace those above, and it is never asked about: the first name present is taken.
sources:
  Shopify:
    recognised_by: [[financial status, created at, lineitem quantity], [name, financial status, subtotal]]
    columns:
      customer_id: []
      ordered_at: [created at]
      amount: [subtotal]
      unit_price: [lineitem price]
      order_id: [name, id]
      quantity: [lineitem quantity]
      product_id: [lineitem sku, lineitem name]
      channel: [source]
  Stripe API:
    recognised_by: [[object, livemode, amount], [object, amount refunded, created]]
    unit: 0.01  # its amounts are in cents
    columns: {ordered_at: [created], order_id: [id], email: [receipt email, billing details email], row_type: []}
  Stripe:
    recognised_by: [[id, created date utc, amount], [id, created utc, amount], [id, amount refunded, captured]]
    not_sales: [incomplete, blocked, uncaptured, requires payment method, requires action,
                requires confirmation, requires capture]
    columns:
      ordered_at: [created date utc, created utc, created]
      amount: [converted amount, amount]
      refunded: [converted amount refunded, amount refunded]
      currency: [converted currency, currency]
      order_id: [id]
      name: [customer name, card name]
  Square:
    recognised_by: [[gross sales, net sales, transaction id]]
    columns:
      ordered_at: [date]
      amount: [net sales]
      total: [total collected]
      order_id: [transaction id]
      channel: [channel, source]
      status: [transaction status]
  WooCommerce:
    recognised_by:
      - [order total, shipping total]
      - [order total amount, order date]
      - [order number, email billing]
    amount_from: [[total], [amount], [unit_price]]
    not_sales: [pending]
    columns:
      customer_id: [customer id, customer user id, customer user, user id]
      email: [billing email, email billing, customer email, customer user email]
      first_name: [billing first name, first name billing]
      last_name: [billing last name, last name billing]
      total: [order total, order total amount]
      amount: [order subtotal, order subtotal amount]
      tax: [tax total, order total tax amount, total tax, order tax]
      shipping: [shipping total, order shipping amount]
      refunded: [refunded total, order refund amount, refund total, total refunded]
      discount: [discount total, cart discount amount, cart discount]
  Magento:
    recognised_by: [[purchase date, grand total base], [purchase date, grand total purchased],
                    [increment id, grand total]]
    # Its subtotal is before discounts, so the total is better where tax can be taken off.
    amount_from: [[total, tax], [amount], [total]]
    columns:
      ordered_at: [purchase date, created at]
      order_id: [increment id, id]
      total: [grand total, grand total purchased, grand total base]
      shipping: [shipping and handling, shipping amount]
      name: [customer name, bill to name]
      currency: [order currency code]

customers:
  columns:
    customer_id: *customer_id
    row_id: [id]
    email: *email
    name: [customer name, full name, name]
    first_name: *first_name
    last_name: *last_name
    do_not_contact: *do_not_contact
    accepts_marketing: *accepts_marketing
    valid_from: [valid from, [effective from, effective date, as of, as of date]]

events:
  columns:
    customer_id: *customer_id
    email: *email
    occurred_at:
      - occurred at
      - [event date, event time, event timestamp, event at]
      - [date, datetime, timestamp, created at]
    event_type: [event type, [event, event name, type, action]]
    value: [value, [points, amount]]

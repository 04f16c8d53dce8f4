# What statuses, row types and headers mean, by their words. Case, spacing, accents and punctuation
# are ignored. The longest phrase in a text decides, and between two as long, the earlier meaning.
# A text with no known phrase, with a `not` outside it, or about a failed refund, is a question.
statuses:
  ignore:
    [failed, failure, fail, void, voided, cancelled, canceled, cancel, declined, denied, rejected,
     expired, draft, deleted, abandoned, fraud, test, trash, error, blocked, unsuccessful, aborted,
     unpaid, not paid, incomplete, not complete, not completed, uncaptured, not captured,
     not approved, pending payment, payment pending, awaiting payment, payment due, pending paypal,
     payment review, requires payment method, requires action, requires confirmation,
     requires capture, reversed, chargeback, charged back, unavailable, quote, estimate,
     to be paid, payment open, storniert, fehlgeschlagen, annulé, annulée, cancelado]
  refunded: [refunded, returned, refund, erstattet]
  sale:
    [paid, complete, completed, succeeded, success, successful, fulfilled, unfulfilled, shipped,
     unshipped, delivered, dispatched, processing, processed, in process, in progress, in transit,
     closed, settled, captured, approved, authorized, authorised, accepted, confirmed, invoiced,
     billed, posted, cleared, sent, finished, done, ok, valid, sold, placed, ordered, received,
     picked up, collected, packed, ready, new, open, pending, on hold, holded, overdue, resolved,
     disputed, backordered, awaiting shipment, awaiting fulfillment, awaiting pickup,
     out for delivery, partial, partially refunded, partly refunded, partial refund,
     partially returned, partially cancelled, partially canceled, not shipped, not yet shipped,
     not fulfilled, not delivered, not refunded, not returned, not cancelled, not canceled,
     canceled reversal, bezahlt, abgeschlossen, versendet]
negations: [not, "no", non, never, nicht]

row_types:
  return:
    [refund, return, returned, credit note, credit memo, chargeback, reversal, refund receipt,
     sales return, shop order refund, gutschrift]
  ignore:
    [estimate, quote, quotation, proforma, pro forma, purchase order, deposit, transfer, payout, fee,
     withdrawal, journal, journal entry, bill, bill payment, expense, statement, opening balance,
     currency conversion, hold, authorization, void, shop subscription, shop order placehold,
     delayed charge, time charge]
  sale:
    [sale, sales, invoice, sales receipt, receipt, order, purchase, charge, payment, shop order,
     donation, renewal, retail, wholesale, online, rechnung]
# In a ledger that has invoices, these lead to one or pay one off.
beside_invoices: [payment, sales order, order, receipt, receive payment]

# Words in a header, for a column that layouts.yml does not know by name.
headers:
  amount:
    sure: [amount, amt, revenue, sales, charges, spend, spent, total, gross, turnover, gmv, betrag,
           umsatz, importe, montant, valor]
    perhaps: [value, price, cost, net, sum, paid, payment, charge, fare, monetary, usd, eur, gbp]
    unless: [tax, vat, discount, shipping, freight, tip, refund, refunded, fee, fees, qty, quantity,
             units, items, count, number, id, date, year, rate, percent, lifetime, balance, due,
             weight, points, orders, profit, margin]
    is_total: [total, gross]
    is_in_minor_units: [cents, pence]
  quantity:
    sure: [quantity, qty, units]
    unless: [price, stock, returned, refunded, cancelled, canceled, id, cost]
  status:
    sure: [status, order state]
    unless: [customer, client, user, member, membership, account, marital, loyalty, marketing, email,
             consent, subscription, subscriber, address, stock, product, tax, date, id, employment,
             newsletter, sms]
  # A table of subscriptions has a start and an end on each row, and is no log of payments.
  subscriptions:
    sure: [mrr, current period end, current term end, next payment, next billing, next bill,
           billing interval, billing period, trial end, paid through]
    topic: [subscription, plan, membership, contract, start date, started at, start, signup]
    end: [cancel date, canceled date, cancelled date, cancellation date, canceled at, cancelled at,
          canceled on, cancelled on, end date, ended at, ends at, ended on, churn date, expires at,
          expiry date, end]
    unless: [order id, order number, order date, invoice, transaction, receipt, captured,
             amount due, amount paid, paid at, payment id, purchase date]

# A subscription's status. Any other leaves it to the dates.
subscription_statuses:
  never_started: [incomplete, future, draft]
  notice: [non renewing, pending cancel, pending cancellation, cancelling, canceling]
  paused: [paused, on hold, suspended]
  ended: [cancelled, canceled, expired, ended, churned, terminated, inactive, closed, lapsed]
# In months. Those under a month say nothing in a plan's name, such as `Daily Digest`.
billing_intervals:
  0.032854: [day, days, daily]
  0.229979: [week, weeks, weekly, wk]
  0.459958: [biweekly, fortnightly]
  1: [month, months, monthly, mo]
  3: [quarter, quarters, quarterly]
  6: [semiannual, semiannually, half year, half yearly, biannual]
  12: [year, years, yearly, annual, annually, yr]
  24: [biennial]
numbers: [one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve]

# Words in the header of an order's column that plays no role
other_columns:
  # Not kept at all, unless it is the shop's own, as in `store name`
  personal: [name, surname, firstname, lastname, address, address1, address2, street, phone, mobile,
             telephone, email, mail, ip, note, notes, comment, comments, message, iban, card,
             password, token, birth, birthday, dob, company]
  of_the_shop: [store, shop, branch, brand, product, item, lineitem, category, country, region, city,
                rep, vendor, supplier, warehouse, plan, campaign, method, department, location]
  # Filled in after the order, or about today
  later: [status, refund, refunded, return, returned, returns, cancel, cancelled, canceled, delivered,
          shipped, fulfilled, review, reviewed, rating, nps, complaint, dispute, disputed, chargeback,
          next, last, latest, final, current, today, now, lifetime, ltv, clv, rfm, churn, churned,
          active, inactive, lapsed, lost, closed, updated, modified, score, stage, balance, outcome]
  # Trusted although they never change for a customer. Any other such column may describe today.
  lasting: [country, region, state, province, county, city, zip, postcode, postal, market, land, pays,
            store, shop, branch, location, site, language, locale, gender, sex, industry, source,
            acquisition, brand, vertical, sector]
  # What may stand beside those
  plain: [billing, shipping, ship, bill, to, delivery, customer, buyer, sales, signup, lead, utm, referral,
          channel, name, code, id, "no", number, iso, type, of]
  # Their numbers are names
  codes: [id, code, "no", nr, key, store, shop, branch, region, zone, rep, brand, zip, postcode, type]

consent:
  do_not_contact:
    [opt out, opted out, optout, unsub, unsubscribe, unsubscribed, do not contact, do not email,
     do not bulk email, do not mail, do not call, do not market, do not send, dnc, suppressed,
     suppression, blacklisted, blocklisted, no marketing, no email, no emails, no contact,
     abgemeldet, werbesperre]
  accepts_marketing:
    [consent, opt in, opted in, optin, accepts marketing, accepts email, accept marketing,
     subscribed, newsletter, contactable, mailable, emailable, marketable, marketing status,
     marketing permission, marketing allowed, allow marketing, allow email, email marketing,
     can email, can contact, ok to email, ok to contact, einwilligung]
  withdrawals: [withdrawn, revoked, declined, refused, denied, cancelled, canceled, widerrufen]
  vague: [marketing, permission]  # a consent, if the values are yes and no
  # About a consent, or a consent to something else
  details: [date, time, at, timestamp, ip, source, level, updated, method, reason, campaign, id, count,
            cookie, cookies, terms, privacy, analytics, tracking, opens, clicks, url, link, token]
  other_channels: [sms, text, phone, whatsapp, push, post, postal, call]
  # Values. Under a header of either kind, these mean the same.
  willing: [subscribed, opted in, opt in, consented, granted]
  # Values that make a column one of consent, whatever its header
  telling: [subscribed, unsubscribed, not subscribed, opted in, opted out, opt in, opt out]
  "yes": [ja, oui, si, sim, accepted, allowed, confirmed, active, checked, "on", x]
  "no": [nein, non, nao, "off"]

# In the header or the values of a labelled table's label
labels:
  churned: [churn, churned, churner, cancelled, canceled, cancel, left, leave, lost, attrited,
            attrition, exited, exit, inactive, lapsed, terminated, closed, unsubscribed, gone]
  stayed: [active, stayed, stay, stays, retained, retention, existing, renewed, renew, alive,
           current, still, kept, survived, subscribed, loyal, repurchased, joined, is customer,
           repeat, again, returning, reordered, came back, subscriber, member]

name: churn
profile: churn
require-dbt-version: [">=1.9.0", "<2.0.0"]

model-paths: [dbt_project/models, python_models/models]
macro-paths: [dbt_project/macros]
seed-paths: [seeds]
test-paths: [tests/dbt]
clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false
  fail_fast: true

on-run-start: "{{ churn.require_current_settings() }}"

# Every setting and its default. Change one here, or for one run with
# `dbt build --vars '{window_days: 90}'` or `churn run FILE --set window_days=90`.
# A project that installs this one as a package sets them under its own `vars: churn:`.
vars:
  # The question
  window_days: 180  # this many days without a purchase is churn; 30 to 730
  grace_days: 14  # a subscriber who starts again within this many days has not churned
  as_of: null  # the day to score on; by default the last day of ordinary trade
  horizons: [30, 60, 90, 180]  # days within which to give the chance of a purchase
  train: true  # false scores with the stored model

  # The data. With no file named, here or in an earlier run, a shop is generated.
  transactions: null  # a file, a folder, a list of files, or the URL of a database or on S3
  customers: null  # attributes, with an optional valid_from
  events: null  # emails, sessions, carts, support contacts and loyalty points
  fixed_attributes: []  # undated attributes that never change, and so may be features
  demo_customers: 10000

  # The same from a project's own tables, each as "{{ ref('NAME') }}" or a source()
  transactions_table: null
  subscriptions_table: null
  customers_table: null
  events_table: null

  # How to read it, where the file cannot say
  kind: null  # orders or subscriptions
  table: null  # the table of a database, or the sheet of a workbook
  query: null  # or a query on the database, or on the files by their names
  columns: {}  # such as {customer_id: Kundennummer}
  date_order: null  # dmy, mdy or ymd
  decimal_mark: null  # "." or ","
  encoding: utf-8
  currency_rates: {}  # such as {USD: 1, EUR: 1.08}
  max_unreadable_share: 0.02
  statuses: {}  # each sale, refunded or ignore, such as {Verladen: sale}
  row_types: {}  # each sale, return or ignore
  discount_unit: null  # money, fraction or percent

  # Who is one customer
  join_by_email: true  # ids that share an email are one person
  id_map: null  # a file with the columns old_id and new_id
  not_customers: []  # ids that stand for anyone, such as a till's

  # Answers to the questions that a run may stop to ask
  repeated_rows: null  # keep or drop
  real_customers: []  # ids that look like a till's, and are not
  imported_days: []  # days whose rows were imported, not bought
  ordinary_days: []  # days that look like an import or a change of ids, and are not
  allow_fewer_customers: false  # accept an export that has lost customers since the last run
  trust_backtest: false  # accept a backtest that looks too good to be true

  # A table of one row per customer instead of an order log
  label: null  # the column that says who churned
  churned_value: null  # its value for those who did, where that is not clear
  duration: null  # the column that says how long they stayed; adds the Cox model
  treatment: null  # the column with each row's arm of an experiment
  control: null  # its value for those who were left alone
  snapshot_date: null  # the column that dates each row; the split is then by time

  # Features
  feature_models: []  # more feature models, by name
  excluded_features: []  # features, or whole feature models, that no model may use

  # Decisions. Tiers and actions are in seeds/, or in tables with the same columns.
  tiers_table: null
  actions_table: null
  tier_scheme: standard
  action_scheme: cautious  # or textbook
  currency: null  # such as EUR, to label sums of money where the data does not say
  margin_rate: 0.3  # the share of revenue that is profit
  customer_value: null  # one flat value instead of each customer's own, or a labelled table's column
  budget: null  # the most to spend on all contacts
  contact_cost: null  # with save_rate: one action instead of seeds/interventions.csv
  save_rate: null

  # Training
  seed: 42
  class_weights: false
  max_cutoffs: 36  # past cutoffs to learn from, 30 days apart
  training_rows: 100000  # snapshots of active customers, over all past cutoffs
  backtest_rows: 20000
  challenger_rows: 12000
  survival_rows: 8000
  hazard: {trees: 24, depth: 5, learning_rate: 0.08, min_child_weight: 60, row_sample: 0.8,
           column_sample: 0.5, half_life_days: 730}
  xgboost: {trees: 200, depth: 6, learning_rate: 0.1, min_child_weight: 1, row_sample: 0.8,
            column_sample: 0.8}
  forest: {trees: 200, depth: 15, min_split: 10, min_leaf: 5, rows_per_tree: 2000}
  tree: {depth: 3, min_leaf: 20, criterion: gini}

  # The machine
  memory_limit: null  # DuckDB's share, such as 4GB, beyond which work spills to disk; else by the data
  write_to: null  # the URL of a database, whose schema `churn` gets the business marts
  out: null  # the results' folder; in this project, give it with --vars or --out

  # Set by the commands, for one build
  audit: false  # `churn audit`
  allow_subset: false  # `churn score` takes a file with only some of the customers
  is_replayed: false  # `churn backfill` keeps a past day, and publishes nothing

models:
  churn:
    +materialized: table
    +schema: churn
    # These write to the results' folder, so they must know whose it is, also under --defer.
    landing: {+meta: {target: "{{ target.name }}"}}
    publishing: {+meta: {target: "{{ target.name }}"}}
    marts:
      +contract: {enforced: true}

seeds:
  churn:
    +schema: churn
    +full_refresh: true  # so that a column may be added

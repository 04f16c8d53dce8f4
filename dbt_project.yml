name: churn
profile: churn
require-dbt-version: ">=1.11.0"

model-paths: [dbt_project/models, python_models/models]
macro-paths: [dbt_project/macros]
seed-paths: [seeds]
test-paths: [tests/dbt]
clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false
  fail_fast: true

# Every setting and its default. Change one here, or for one run with
# `dbt build --vars '{window_days: 90}'` or `churn run FILE --set window_days=90`.
vars:
  # The question
  window_days: 180  # this many days without a purchase is churn; 30 to 730
  as_of: null  # the day to score on; by default the last purchase day
  horizons: [30, 60, 90, 180]  # days within which to give the chance of a purchase

  # The data. With no file named and none landed before, a shop is generated.
  transactions: null  # a file, a folder or a list of files
  customers: null  # attributes, with an optional valid_from
  events: null  # emails, sessions, carts, support contacts and loyalty points
  fixed_attributes: []  # undated attributes that never change, and so may be features
  demo_customers: 10000

  # How to read it, where the file cannot say
  table: null  # the table of a DuckDB file, or the sheet of a workbook
  columns: {}  # such as {customer_id: Kundennummer}
  date_order: null  # dmy, mdy or ymd
  decimal_mark: null  # "." or ","
  encoding: utf-8
  currency_rates: {}  # such as {USD: 1, EUR: 1.08}
  max_unreadable_share: 0.02

  # A table of one row per customer instead of an order log
  label: null  # the column that says who churned
  duration: null  # the column that says how long they stayed; adds the Cox model
  snapshot_date: null  # the column that dates each row; the split is then by time

  # Decisions. Tiers and interventions are in seeds/.
  tier_scheme: standard
  margin_rate: 0.3  # the share of revenue that is profit
  customer_value: null  # one flat value instead of each customer's own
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
  memory_limit: null  # DuckDB's share, such as 4GB; beyond it, work spills to disk

models:
  churn:
    +materialized: table
    # `--selector score` leaves out whatever is tagged, and uses the stored model's tables instead.
    training: {+tags: training}
    evaluation: {+tags: training}
    marts:
      +contract: {enforced: true}
      model: {+tags: training}

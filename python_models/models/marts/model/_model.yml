# dbt enforces contracts on SQL models only.
models:
  - name: partial_dependence
    description: The mean probability when everyone is given one value of a leading feature.
    config: {contract: {enforced: false}, meta: {order_by: 'importance_rank, value, level'}}
    columns:
      - &feature {name: feature, data_type: string, description: The feature's column.}
      - {name: label, data_type: string, description: The feature in words.}
      - {name: importance_rank, data_type: integer, description: 1 for the most important feature.}
      - {name: value, data_type: double, description: The value; null for a category or a flag.}
      - &level {name: level, data_type: string, description: The category's level; null for a number.}
      - {name: churn_probability, data_type: double, description: The mean churn probability.}

  - name: tree_rules
    description: The small decision tree, a node a row. Its leaves are the rules.
    config: {contract: {enforced: false}, meta: {order_by: node_id}}
    columns:
      - {name: node_id, data_type: integer, description: The node; 0 is the root.}
      - {name: parent_id, data_type: integer, description: The node above.}
      - {name: depth, data_type: integer, description: The conditions that lead to it.}
      - {name: is_leaf, data_type: boolean, description: Whether it ends a rule.}
      - {name: condition, data_type: string, description: Its own condition.}
      - {name: rule, data_type: string, description: All its conditions.}
      - {name: training_rows, data_type: bigint, description: The training rows that reach it.}
      - {name: training_churn_rate, data_type: double, description: Their churn rate.}
      - {name: test_customers, data_type: bigint, description: The test customers who reach it.}
      - {name: test_churn_rate, data_type: double, description: Their churn rate.}

  - name: tree_depth_curve
    description: A decision tree's score at each depth.
    config: {contract: {enforced: false}, meta: {order_by: depth}}
    columns:
      - {name: depth, data_type: integer, description: 1 to 12.}
      - {name: training_auc, data_type: double, description: ROC-AUC on its training rows.}
      - {name: test_auc, data_type: double, description: ROC-AUC on the test customers.}

  - name: logistic_coefficients
    description: The logistic model, a term a row. For an order log it is the backtest's fit.
    config: {contract: {enforced: false}, meta: {order_by: 'fold nulls first, feature nulls first, kind, level'}}
    columns:
      - {name: fold, data_type: integer, description: The fold that the fit left out; null for the main fit.}
      - {name: kind, data_type: string, description: "intercept, number, missing or level."}
      - *feature
      - *level
      - {name: label, data_type: string, description: The term in words.}
      - {name: median, data_type: double, description: "For a number, what fills a gap."}
      - {name: mean, data_type: double, description: "For a number, what is taken off."}
      - {name: scale, data_type: double, description: "For a number, what it is then divided by."}
      - {name: coefficient, data_type: double, description: The change in log odds for each unit of the term.}
      - {name: odds_ratio, data_type: double, description: "e to the coefficient; for a flag, yes against no."}

  - name: logistic_penalties
    description: The cross-validation that chose the logistic model's λ.
    config: {contract: {enforced: false}, meta: {order_by: penalty}}
    columns:
      - {name: penalty, data_type: double, description: λ.}
      - {name: log_loss, data_type: double, description: The mean held-out log loss over five folds.}
      - {name: standard_error, data_type: double, description: Its standard error.}
      - {name: is_chosen, data_type: boolean, description: Whether it has the lowest.}
      - {name: is_one_standard_error_choice, data_type: boolean, description: The largest λ within one standard error of the lowest.}

# The report's charts, in Vega-Lite. `mart` names the table that each one draws, and `tip` the
# lines of its tooltip, as `field: Title | format`.
model_names:
  hazard_xgboost: Hazard XGBoost
  logistic_regression: Logistic regression
  decision_tree: Decision tree
  random_forest: Random forest
  xgboost: XGBoost
  mbg_nbd: MBG/NBD
  recency: Recency alone
  renewal_dates: Renewal dates alone
  same_as_before: The same as the window before

style:
  font: system-ui, sans-serif
  background: null
  view: {stroke: null}
  line: {point: {opacity: 0, size: 40}}  # unseen, but they carry the tooltips
  mark: {color: &blue "#3272d4"}
  axis: {labelColor: &soft "#5b6675", titleColor: *soft, titleFontWeight: 400, labelFontSize: 11,
         titleFontSize: 12, gridColor: "#eceff3", domain: false, ticks: false, labelPadding: 6, tickCount: 5}
  legend: {orient: bottom, title: null, labelFontSize: 12, labelColor: *soft, symbolType: stroke, symbolOpacity: 1, columns: 2}
  range: {category: [*blue, "#e08a1e", "#8b95a5"]}

parts:
  - &share {type: quantitative, axis: {format: "%"}, scale: {domain: [0, 1]}}
  - &compared
    - filter: datum.model_name == scorer || indexof(['recency', 'mbg_nbd', 'renewal_dates'], datum.model_name) >= 0
    - {calculate: "datum.model_name == scorer ? '' : datum.model_name", as: rank}
  - &by_model {field: model, type: nominal, sort: {field: rank, op: min}}
  - &guide {type: line, color: "#b4bcc8", strokeDash: [4, 4], strokeWidth: 1, point: false}
  - &diagonal
    data: {values: [{at: 0}, {at: 1}]}
    mark: *guide
    encoding: {x: {field: at, type: quantitative}, y: {field: at, type: quantitative}, tooltip: null}
  - &no_effect
    data: {values: [{at: 1}]}
    mark: {type: rule, color: "#8b95a5", strokeDash: [3, 3], tooltip: null}
    encoding: {x: {field: at, type: quantitative}, tooltip: null}
  # Long names go above their marks, where a phone has room for them.
  - &named
    field: name
    type: nominal
    title: null
    sort: {field: rank}
    axis: {labelAlign: left, labelBaseline: bottom, labelPadding: 0, labelOffset: -5, labelFontSize: 12,
           labelLimit: {expr: width}, labelColor: "#1c2430", maxExtent: 0, zindex: 1}
  - &ratio {type: quantitative, scale: {type: log, nice: false, padding: 12}, axis: {format: ~g, grid: false}}

specs:
  roc:
    mart: backtest_curves
    tip: {model: "Model", false_positive_rate: "Stayers flagged | .0%", recall: "Churners flagged | .0%"}
    layer:
      - *diagonal
      - transform: *compared
        mark: line
        encoding:
          x: {<<: *share, field: false_positive_rate, title: Stayers flagged}
          y: {<<: *share, field: recall, title: Churners flagged}
          order: {field: share_flagged}
          color: *by_model

  precision:
    mart: backtest_curves
    tip: {model: "Model", recall: "Churners flagged | .0%", precision: "Flagged who churned | .0%"}
    transform: *compared
    mark: line
    encoding:
      x: {<<: *share, field: recall, title: Churners flagged}
      y: {<<: *share, field: precision, title: Flagged who churned}
      order: {field: share_flagged}
      color: *by_model

  reliability:
    mart: backtest_deciles
    tip: {model: "Model", predicted_churn_rate: "Predicted churn | .0%", actual_churn_rate: "Actual churn | .0%"}
    layer:
      - *diagonal
      - transform: *compared
        mark: {type: line, point: {opacity: 1}}
        encoding:
          x: {<<: *share, field: predicted_churn_rate, title: Predicted churn}
          y: {<<: *share, field: actual_churn_rate, title: Actual churn}
          color: *by_model

  gains:
    mart: backtest_curves
    tip: {model: "Model", share_flagged: "Customers contacted | .0%", recall: "Churners reached | .0%"}
    layer:
      - *diagonal
      - transform: *compared
        mark: line
        encoding:
          x: {<<: *share, field: share_flagged, title: Customers contacted}
          y: {<<: *share, field: recall, title: Churners reached}
          color: *by_model

  profit:
    mart: profit_curve
    tip: {threshold: "Above a risk of | .0%", profit: "Profit | ,.0f"}
    encoding:
      x: {field: threshold, type: quantitative, title: Contact those above a risk of, axis: {format: "%"}}
      y: {field: profit, type: quantitative, title: Profit}
    layer:
      - mark: line
      - {transform: [{filter: datum.is_best}], mark: {type: circle, size: 90, color: "#e08a1e", opacity: 1}}

  movements:
    mart: mrr_movements
    tip: {month: "Month | %b %Y", movement: "Movement", value: "Change in MRR | ,.0f"}
    transform:
      - fold: [new_mrr, expansion_mrr, reactivation_mrr, contraction_mrr, churned_mrr]
      - {calculate: "upper(slice(datum.key, 0, 1)) + slice(datum.key, 1, -4)", as: movement}
    mark: bar
    encoding:
      x: {field: month, timeUnit: utcyearmonth, title: Month, axis: {format: "%b %Y", tickCount: 4}}
      y: {field: value, type: quantitative, title: Change in MRR}
      color:
        field: movement
        type: nominal
        title: Movement
        legend: {title: null, symbolType: square, columns: 3}
        scale:
          domain: [New, Expansion, Reactivation, Contraction, Churned]
          range: [*blue, "#6fa3d8", "#3f9d7a", "#e08a1e", "#c4322b"]

  uplift:
    mart: uplift_curve
    tip: {share_contacted: "Share contacted | .0%", retention_gain: "Retention gained | .1%", retention_gain_low: "95% from | .1%", retention_gain_high: "To | .1%"}
    encoding:
      x: {field: share_contacted, <<: *share, title: Share contacted}
      y: {type: quantitative, title: Retention gained over all members, axis: {format: ".1%"}}
    layer:
      - mark: {type: area, opacity: 0.15}
        encoding: {y: {field: retention_gain_low}, y2: {field: retention_gain_high}}
      - {mark: *guide, encoding: {y: {field: gain_at_random}}}
      - {mark: line, encoding: {y: {field: retention_gain}}}

  record:
    mart: track_record
    tip: {as_of: "Scored on | %-d %b %Y", predicted_rate: "Predicted | .0%", actual_rate: "Actual | .0%"}
    height: 180
    transform:
      - fold: [predicted_rate, actual_rate]
      - {calculate: "datum.key == 'actual_rate' ? 'Actual' : 'Predicted'", as: rate}
    mark: {type: line, point: {opacity: 1}}
    encoding:
      x: {field: as_of, type: temporal, title: Day of the scores, scale: {type: utc}, axis: &days {format: "%-d %b %y", tickCount: 4, labelOverlap: true}}
      y: {field: value, type: quantitative, title: Share of customers, axis: {format: "%"}}
      color: {field: rate, type: nominal, sort: descending}

  importance:
    mart: feature_importance
    tip: {label: "Feature", brier_increase: "Increase in Brier score | .2~r"}
    height: {step: 32}
    transform:
      - {window: [{op: row_number, as: rank}], sort: [{field: brier_increase, order: descending}]}
      - filter: datum.rank <= 10 && datum.brier_increase > 0
      - {calculate: datum.label, as: name}
    mark: {type: bar, height: 8}
    encoding:
      x: {field: brier_increase, type: quantitative, title: Increase in Brier score, axis: {grid: false}}
      y: *named

  odds:
    mart: logistic_coefficients
    tip: {label: "Term", odds_ratio: "Odds ratio | .2f"}
    height: {step: 32}
    layer:
      - *no_effect
      - transform:
          - filter: datum.kind != 'intercept'
          - {calculate: -abs(datum.coefficient), as: size}
          - {window: [{op: row_number, as: rank}], sort: [{field: size}]}
          - filter: datum.rank <= 10
          - {calculate: datum.label, as: name}
        mark: {type: bar, height: 8}
        encoding:
          x: {<<: *ratio, field: odds_ratio, title: Odds ratio}
          x2: {datum: 1}
          y: *named
          color: &direction {condition: {test: "(datum.odds_ratio || datum.hazard_ratio) > 1", value: "#c4322b"}, value: *blue}

  dependence:
    mart: partial_dependence
    tip: {value: "Value | ,.3~r", churn_probability: "Mean risk | .0%"}
    height: 130
    mark: {type: line, point: {opacity: 1}}
    encoding:
      x: {field: value, type: quantitative, title: "Its value, in the unit above"}
      y: &risk {field: churn_probability, type: quantitative, title: Mean risk, axis: {format: "%"}}

  dependence_by_level:
    mart: partial_dependence
    tip: {level: "Value", churn_probability: "Mean risk | .0%"}
    height: {step: 22}
    mark: {type: bar, height: 10}
    encoding:
      x: *risk
      y: {field: level, type: nominal, title: null, sort: -x, axis: {labelLimit: 120}}

  category:
    mart: churn_by_category
    tip: {name: "Value (customers)", churn_rate: "Churned | .0%"}
    height: {step: 22}
    transform:
      - {window: [{op: row_number, as: rank}], sort: [{field: customers, order: descending}]}
      - filter: datum.rank <= 10
      - {calculate: "truncate(datum.level || 'missing', 20) + ' (' + format(datum.customers, ',') + ')'", as: name}
    mark: {type: bar, height: 10}
    encoding:
      x: {<<: *risk, field: churn_rate, title: Churned}
      y: {field: name, type: nominal, title: null, sort: -x}

  depth:
    mart: tree_depth_curve
    tip: {depth: "Depth", training_auc: "AUC in training | .3f", test_auc: "AUC on the test | .3f"}
    height: 180
    transform:
      - fold: [training_auc, test_auc]
      - {calculate: "datum.key == 'test_auc' ? 'Test' : 'Training'", as: rows}
    mark: {type: line, point: {opacity: 1}}
    encoding:
      x: {field: depth, type: ordinal, title: Depth, axis: {labelAngle: 0}}
      y: {field: value, type: quantitative, title: ROC-AUC, scale: {zero: false}}
      color: {field: rows, type: nominal}

  penalty:
    mart: logistic_penalties
    tip: {penalty: "λ | .2~r", log_loss: "Log loss | .4f", standard_error: "Standard error | .4f"}
    height: 180
    transform:
      - {calculate: datum.log_loss - datum.standard_error, as: low}
      - {calculate: datum.log_loss + datum.standard_error, as: high}
    encoding:
      x: {field: penalty, type: quantitative, title: λ, scale: {type: log}, axis: {format: ~g, values: [0.00001, 0.0001, 0.001, 0.01, 0.1, 1]}}
      y: {field: log_loss, type: quantitative, title: Log loss ± standard error, scale: {zero: false}}
    layer:
      - mark: {type: line, point: {opacity: 1}}
      - {mark: rule, encoding: {y: {field: low}, y2: {field: high}}}

  hazards:
    mart: hazard_ratios
    tip: {name: "Comparison", hazard_ratio: "Hazard ratio | .2f", ratio_low: "95% from | .2f", ratio_high: "To | .2f"}
    height: {step: 32}
    layer:
      - *no_effect
      - transform:
          - {window: [{op: row_number, as: rank}], sort: [{field: p_value}]}
          - filter: datum.rank <= 10
          - {calculate: "datum.unit == 'share' ? '.0%' : ',.2~r'", as: style}
          - calculate: >-
              datum.label + ': ' + (datum.level && datum.level + (datum.baseline ? ', against ' + datum.baseline : '')
              || format(datum.compared_to, datum.style) + ' against ' + format(datum.compared_from, datum.style))
            as: name
        encoding: {y: *named, color: *direction}
        layer:
          - mark: {type: rule, strokeWidth: 2}
            encoding: {x: {<<: *ratio, field: ratio_low, title: Hazard ratio}, x2: {field: ratio_high}}
          - mark: {type: circle, size: 60, opacity: 1}
            encoding: {x: {field: hazard_ratio, type: quantitative}}

  survival:
    mart: survival_curves
    tip: {risk_tier: "Tier", duration: "Time followed | ,.0f", survival: "Still a customer | .0%"}
    mark: {type: line, interpolate: step-after}
    encoding:
      x: {field: duration, type: quantitative, title: "Time followed, in the unit above"}
      y: {<<: *share, field: survival, title: Still a customer}
      color:
        field: risk_tier
        type: nominal
        scale: {domain: {expr: tiers}, range: ["#c4322b", "#e08a1e", "#6fa3d8", *blue, "#5b6675"]}

  cohorts:
    mart: cohort_retention
    tip: {name: "First bought in", quarters_later: "Quarters later", buying_share: "Bought | .0%"}
    height: {step: 20}
    transform:
      - filter: datum.quarters_later >= 1 && datum.quarters_later <= 12
      - {calculate: "utcFormat(toDate(datum.cohort), '%Y Q%q')", as: name}
    encoding:
      x: {field: quarters_later, type: ordinal, title: Quarters later, axis: {labelAngle: 0}}
      y: {field: name, type: ordinal, title: null}
    layer:
      - mark: {type: rect, stroke: white}
        encoding: {color: {field: buying_share, type: quantitative, legend: null, scale: {domain: [0, 1], range: ["#f4f6f9", "#5b93dd"]}}}
      - mark: {type: text, color: "#1c2430", fontSize: 10}
        encoding: {text: {field: buying_share, format: .0%}}

  purchases:
    tip: {day: "Bought on | %-d %b %Y"}
    height: 24
    layer:
      - mark: {type: circle, size: 90, opacity: 0.7}
        encoding: {x: {field: day, type: temporal, title: null, scale: {type: utc, padding: 8}, axis: *days}}
      - mark: {type: rule, color: "#c4322b"}
        encoding: {x: {field: today, type: temporal}, tooltip: null}

  risks:
    tip: {day: "Scored on | %-d %b %Y", risk: "Risk | .0%"}
    height: 90
    mark: {type: line, point: {opacity: 1}}
    encoding:
      x: {field: day, type: temporal, title: null, scale: {type: utc}, axis: *days}
      y: {<<: *share, field: risk, title: Risk}

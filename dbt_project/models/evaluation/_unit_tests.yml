unit_tests:
  - name: cost_20_save_rate_40_and_value_500_break_even_at_10_percent
    model: backtest_contacts
    config: &not_in_hosts {enabled: "{{ (project_name == 'churn') | as_bool }}"}
    given:
      - {input: ref('settings'), rows: [{customer_value: 500}]}
      - {input: ref('customer_risk_plan'), rows: []}
      - {input: ref('actions'), rows: [{action: Call, cost: 20, save_rate: 0.4}]}
      - &scores
        input: ref('backtest_scores')
        rows: [{snapshot_id: 1, churn_probability: 0.5}, {snapshot_id: 2, churn_probability: 0.25}]
      - &outcomes
        input: ref('training_set')
        rows:
          - {snapshot_id: 1, is_active: true, is_churned: true}
          - {snapshot_id: 2, is_active: true, is_churned: false}
    expect:
      rows:
        - {snapshot_id: 1, break_even: 0.1, expected_profit: 80, profit: 180}
        - {snapshot_id: 2, break_even: 0.1, expected_profit: 30, profit: -20}

  - name: cost_30_save_rate_40_and_value_250_break_even_at_30_percent
    model: backtest_contacts
    config: *not_in_hosts
    given:
      - {input: ref('settings'), rows: [{customer_value: 250}]}
      - {input: ref('customer_risk_plan'), rows: []}
      - {input: ref('actions'), rows: [{action: Call, cost: 30, save_rate: 0.4}]}
      - *scores
      - *outcomes
    expect:
      rows:
        - {snapshot_id: 1, break_even: 0.3, expected_profit: 20, profit: 70}
        - {snapshot_id: 2, break_even: 0.3, expected_profit: -5, profit: -30}

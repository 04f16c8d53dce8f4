unit_tests:
  - name: a_measured_save_rate_takes_over_once_it_is_known_well_enough
    model: actions
    config: &not_in_hosts {enabled: "{{ (project_name == 'churn') | as_bool }}"}
    given:
      - input: ref('assumed_actions')
        format: csv
        rows: |
          action,save_rate
          untried,0.25
          vague,0.25
          precise,0.25
          far higher,0.25
          useless,0.25
          small,0.1
      - input: ref('save_rate_estimates')
        format: csv
        rows: |
          action,save_rate,save_rate_low,save_rate_high
          vague,0.3,0.05,0.5
          precise,0.3,0.22,0.38
          far higher,0.6,0.4,0.75
          useless,0.03,-0.15,0.2
          small,0.1,-0.002,0.19
    expect:
      format: csv
      rows: |
        action,is_measured,save_rate
        untried,false,0.25
        vague,false,0.25
        precise,true,0.3
        far higher,true,0.6
        useless,true,0
        small,false,0.1

unit_tests:
  - name: a_window_of_n_days_ends_n_minus_1_days_ago
    model: rfm_features
    config: &not_in_hosts {enabled: "{{ (project_name == 'churn') | as_bool }}"}
    given:
      - input: ref('purchase_history')
        format: csv
        rows: |
          snapshot_id,days_ago,spend
          1,29,1
          1,30,2
          1,89,4
          1,90,8
          1,179,16
          1,180,32
          1,364,64
          1,365,129
          2,40,
    expect:
      rows:
        - {snapshot_id: 1, recency_days: 29, tenure_days: 365, purchases_30d: 1, purchases_90d: 3,
           purchases_180d: 5, purchases_365d: 7, purchases_total: 8, spend_30d: 1, spend_90d: 7,
           spend_180d: 31, spend_365d: 127, spend_total: 256, average_order_value: 32}
        - {snapshot_id: 2, recency_days: 40, tenure_days: 40, purchases_30d: 0, purchases_90d: 1,
           purchases_180d: 1, purchases_365d: 1, purchases_total: 1, spend_30d: null, spend_90d: null,
           spend_180d: null, spend_365d: null, spend_total: null, average_order_value: null}

  - name: rfm_scores_are_fifths_of_the_active
    model: rfm_segments
    config: *not_in_hosts
    given:
      - input: ref('rfm_features')
        format: csv
        rows: |
          snapshot_id,recency_days,purchases_365d,purchases_total,spend_365d
          1,1,9,9,50
          2,10,1,1,40
          3,20,5,5,30
          4,90,7,7,20
          5,170,2,2,10
          6,400,0,3,0
      - input: ref('snapshot_history')
        format: csv
        rows: |
          snapshot_id,cutoff_date,is_active
          1,2024-01-01,true
          2,2024-01-01,true
          3,2024-01-01,true
          4,2024-01-01,true
          5,2024-01-01,true
          6,2024-01-01,false
    expect:
      format: csv
      rows: |
        snapshot_id,recency_score,frequency_score,monetary_score,rfm_segment
        1,5,5,5,Champion
        2,4,1,4,New
        3,3,3,3,Loyal
        4,2,4,2,Slipping
        5,1,2,1,Dormant

  # Gaps of 150 and 50 days: mean 100, standard deviation 50.
  - name: trend_gaps_and_season
    model: rhythm_features
    config: *not_in_hosts
    given:
      - input: ref('purchase_history')
        format: csv
        rows: |
          snapshot_id,days_ago,spend,days_since_previous
          1,250,5,
          1,100,9,150
          1,50,30,50
          2,10,8,
    expect:
      format: csv
      rows: |
        snapshot_id,purchase_trend,spend_trend,mean_gap_days,last_gap_days,longest_gap_days,gap_variation,overdue_ratio,same_season_purchases
        1,0.5,3,100,50,150,0.5,0.5,1
        2,1,8,,,,,,0

  - name: a_purchase_counts_half_after_its_half_life
    model: rhythm_features
    config: *not_in_hosts
    given:
      - input: ref('purchase_history')
        rows: [{snapshot_id: 1, days_ago: 0, spend: 10}, {snapshot_id: 1, days_ago: 120, spend: 40}]
    expect:
      rows: [{decayed_purchases_30d: 1.0625, decayed_purchases_120d: 1.5, decayed_spend_120d: 30}]

  - name: basket_shares
    model: basket_features
    config: *not_in_hosts
    given:
      - input: ref('purchase_history')
        format: csv
        rows: |
          snapshot_id,lines,spend,discount,online_lines
          1,3,50,20,3
          1,1,30,0,0
          2,1,,,
      - {input: ref('return_history'), rows: [{snapshot_id: 1, returned_lines: 1, refunds: 10}]}
    expect:
      format: csv
      rows: |
        snapshot_id,lines_per_purchase,return_rate,refunded_share,online_share,discount_share
        1,2,0.25,0.125,0.75,0.2
        2,1,0,,,

  - name: entropy_of_a_half_and_two_quarters_is_one_and_a_half_bits
    model: category_features
    config: *not_in_hosts
    given:
      - input: ref('line_history')
        format: csv
        rows: |
          snapshot_id,days_ago,is_purchase,category
          1,0,true,toys
          1,5,true,toys
          1,9,true,books
          1,364,true,home
          1,365,true,garden
          1,3,false,beauty
    expect:
      rows: [{category_diversity: 3, category_entropy: 1.5}]

  - name: engagement_rates
    model: engagement_features
    config: *not_in_hosts
    given:
      - input: ref('event_history')
        format: csv
        rows: |
          snapshot_id,days_ago,event_type,value
          1,10,email_sent,
          1,179,email_sent,
          1,180,email_sent,
          1,10,email_opened,
          1,7,session,
          1,90,session,
          1,7,cart_created,
          1,89,cart_created,
          1,89,cart_abandoned,
          1,90,cart_abandoned,
          1,364,support_contact,
          1,400,points_earned,200
          1,20,points_redeemed,-50
    expect:
      rows:
        - {email_open_rate_180d: 0.5, email_click_rate_180d: 0, sessions_90d: 1, days_since_session: 7,
           cart_abandonment_90d: 0.5, support_contacts_365d: 1, points_used_share: 0.25}

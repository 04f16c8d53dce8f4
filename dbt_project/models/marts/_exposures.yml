exposures:
  - name: report
    type: dashboard
    description: report.html, rendered from the published marts.
    owner: &owner {name: Retention team}
    depends_on: [ref('published')]

  - name: bi_tools
    type: dashboard
    description: Queries on churn.duckdb and on the Parquet files.
    owner: *owner
    depends_on:
      - ref('customer_risk')
      - ref('risk_tier_summary')
      - ref('leaderboard')
      - ref('hazard_ratios')

  - name: mail_tool
    type: application
    description: contacts.csv, for a mail tool or a call centre.
    owner: *owner
    depends_on: [ref('contact_list')]

exposures:
  - name: churn_report
    type: dashboard
    description: report.html, rendered from the published marts.
    owner: &owner {name: Retention team}
    depends_on: ["ref('churn', 'published')"]

  - name: churn_bi_tools
    type: dashboard
    description: Queries on churn.duckdb and on the Parquet files.
    owner: *owner
    depends_on:
      - ref('churn', 'customer_risk')
      - ref('churn', 'risk_tier_summary')
      - ref('churn', 'leaderboard')
      - ref('churn', 'hazard_ratios')

  - name: churn_mail_tool
    type: application
    description: contacts.csv, for a mail tool or a call centre.
    owner: *owner
    depends_on: ["ref('churn', 'contact_list')"]

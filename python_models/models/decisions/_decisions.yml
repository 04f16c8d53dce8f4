models:
  - name: allocation
    description: The run of stake ranks that gets each action.
    columns:
      - {name: action, description: "The action, from seeds/interventions.csv."}
      - {name: first_rank, description: The first rank of the run.}
      - {name: last_rank, description: The last.}

"""The history: what outlives a run. Scores, models, readings, campaigns, aliases and opt-outs."""

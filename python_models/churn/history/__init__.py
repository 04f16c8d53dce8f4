"""What outlives a run: scores, models, readings of how right they were, and campaigns."""

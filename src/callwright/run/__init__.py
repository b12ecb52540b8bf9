"""The two steps, the limits and the model's view of a run."""

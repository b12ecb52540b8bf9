"""What can be read from a run's events, or added to them, without its agent's code."""

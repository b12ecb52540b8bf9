"""Runs on many machines: Postgres holds the journal, and Temporal hands out the work."""

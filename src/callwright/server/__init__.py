"""Serves agents over HTTP."""

"""Runs on behalf of callers. The server's protocols and the cluster both stand on this."""

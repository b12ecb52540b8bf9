"""Runs on many machines: Postgres holds the journal, and Temporal hands out the work."""

from callwright.extras import needing

with needing("cluster", "A cluster"):
    import psycopg  # noqa: F401
    import temporalio  # noqa: F401

from callwright.cluster.client import Cluster
from callwright.cluster.worker import Worker

__all__ = ["Cluster", "Worker"]

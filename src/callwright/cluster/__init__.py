"""Runs on many machines: Postgres holds the journal, and Temporal hands out the work."""

from callwright.errors import MissingExtra

try:
    import psycopg  # noqa: F401
    import temporalio  # noqa: F401
except ImportError as error:
    raise MissingExtra("cluster", "A cluster") from error

from callwright.cluster.client import Cluster
from callwright.cluster.worker import Worker

__all__ = ["Cluster", "Worker"]

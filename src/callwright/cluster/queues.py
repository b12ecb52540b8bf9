"""The two things asked of Temporal from outside a workflow: connect, and wake a run."""

import asyncio
import hashlib
import logging
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import cache

import psycopg
from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.client import Client
from temporalio.envconfig import ClientConfig
from temporalio.runtime import LogForwardingConfig, LoggingConfig, Runtime, TelemetryConfig
from temporalio.service import RPCError

from callwright.cluster.workflow import SILENCE, RunWorkflow
from callwright.errors import ConfigError
from callwright.journal.postgres import PostgresJournal, Unreachable
from callwright.redaction import redact, register_key

log = logging.getLogger("callwright")
RPC_TIMEOUT = timedelta(seconds=3)
_CONNECT_SECONDS = 20


async def connect(address: str) -> Client:
    """The namespace, TLS and keys come from Temporal's own variables and configuration file."""
    try:
        settings = ClientConfig.load_client_connect_config()
        settings["target_host"] = address
        register_key(settings.get("api_key"))
        async with asyncio.timeout(_CONNECT_SECONDS):
            client = await Client.connect(**settings, runtime=_runtime())
            await client.workflow_service.describe_namespace(
                DescribeNamespaceRequest(namespace=client.namespace)
            )
    except (RuntimeError, ValueError, OSError, RPCError) as error:
        raise ConfigError(
            f"Temporal at {address} cannot be used: {redact(str(error)) or 'no answer'}. Check "
            "that it is up at that HOST:PORT, and check TEMPORAL_NAMESPACE, TEMPORAL_API_KEY and "
            "TEMPORAL_TLS."
        ) from None
    return client


@cache
def _runtime() -> Runtime:
    """Temporal's core would otherwise write its warnings to standard output."""
    forwarding = LogForwardingConfig(logging.getLogger("temporalio"))
    return Runtime(telemetry=TelemetryConfig(logging=LoggingConfig("WARN", forwarding)))


@dataclass(frozen=True)
class Queues:
    """One journal's part of a Temporal namespace, which other programs may use too."""

    client: Client
    prefix: str

    @classmethod
    async def open(cls, address: str, journal: PostgresJournal) -> "Queues":
        prefix = f"callwright/{await journal.call(_identity, journal)}"
        return cls(await connect(address), prefix)

    def queue_of(self, agent: str) -> str:
        return f"{self.prefix}/{agent}"

    def workflow_of(self, run_id: str) -> str:
        return f"{self.prefix}/{run_id}"

    async def wake(self, agent: str, run_id: str) -> bool:
        """Have a worker look at the run's record. Harmless to repeat; made up for if it fails."""
        try:
            # The client retries for longer.
            async with asyncio.timeout(RPC_TIMEOUT.total_seconds()):
                await self.client.start_workflow(
                    RunWorkflow.run,
                    run_id,
                    id=self.workflow_of(run_id),
                    task_queue=self.queue_of(agent),
                    task_timeout=SILENCE,
                    start_signal="wake",
                )
        except (RPCError, TimeoutError) as error:
            cause = redact(repr(error))
            log.warning("Run %r is recorded, and waits for Temporal. %s", run_id, cause)
            return False
        return True


def _identity(journal: PostgresJournal) -> str:
    """The same by any host name and user, and on a standby that takes over."""
    try:
        with psycopg.connect(**journal.settings, autocommit=True) as db:
            known = db.execute("SELECT oid::text FROM pg_database WHERE datname = current_catalog")
            parts = known.fetchall()
            with suppress(psycopg.ProgrammingError, psycopg.NotSupportedError):  # Some hide it.
                server = db.execute("SELECT system_identifier::text FROM pg_control_system()")
                parts += server.fetchall()
    except psycopg.Error as error:
        raise Unreachable(
            f"The journal {journal.name} cannot be used: {redact(str(error))}"
        ) from None
    return hashlib.sha256(" ".join(part for (part,) in parts).encode()).hexdigest()[:12]

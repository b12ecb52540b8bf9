"""The two things asked of Temporal from outside a workflow: connect, and wake a run."""

import asyncio
import logging
from datetime import timedelta
from functools import cache

from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.client import Client
from temporalio.envconfig import ClientConfig
from temporalio.runtime import LogForwardingConfig, LoggingConfig, Runtime, TelemetryConfig
from temporalio.service import RPCError

from callwright.cluster.workflow import SILENCE, RunWorkflow
from callwright.errors import ConfigError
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


def queue_of(agent: str) -> str:
    return f"callwright/{agent}"


async def wake(client: Client, agent: str, run_id: str) -> bool:
    """Have a worker look at the run's record. Harmless to repeat, and made up for if it fails."""
    try:
        async with asyncio.timeout(RPC_TIMEOUT.total_seconds()):  # The client retries for longer.
            await client.start_workflow(
                RunWorkflow.run,
                run_id,
                id=f"callwright/{run_id}",
                task_queue=queue_of(agent),
                task_timeout=SILENCE,
                start_signal="wake",
            )
    except (RPCError, TimeoutError) as error:
        log.warning("Run %r is recorded, and waits for Temporal. %s", run_id, redact(repr(error)))
        return False
    return True

"""`callwright cluster`."""

import os
import shlex
import signal
import sys
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from callwright.cli.loading import find_agents, program_of
from callwright.data_folder import home
from callwright.errors import ConfigError
from callwright.hosting.journals import own_journal


def cluster(
    target: str,
    /,
    *,
    port: int = 8000,
    workers: int = 2,
    data: Path | None = None,
    approval_timeout: float | None = None,
) -> None:
    """Start Postgres, Temporal's development server, workers and the page, until Ctrl-C.

    Args:
        target: FILE.py:NAME, or FILE.py for all its agents.
        port: The page's port.
        workers: How many worker processes to start.
        data: Where Postgres and Temporal keep their files. Default: this program's folder.
        approval_timeout: Stop a run whose approval has not come within this many seconds.
    """
    from callwright.cluster.local import LocalPostgres, LocalTemporal, Service, accepts

    if not 1 <= workers <= 8:  # Postgres takes 100 connections, and a worker up to 12.
        raise ConfigError("--workers takes a number from 1 to 8.")
    if not 0 < port < 65536 or accepts(port):
        raise ConfigError(f"Port {port} is in use or is not a port. Choose another with --port.")
    own_journal(find_agents(target))  # A mistake in the file shows before anything starts.
    folder = (data or home() / "clusters" / program_of([target])).expanduser()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ConfigError(f"{folder} cannot be used: {error.strerror}. Change --data.") from None
    postgres, temporal = LocalPostgres(folder), LocalTemporal(folder)
    # The keys and namespace of a real deployment do not apply to this one.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TEMPORAL_")}
    environment["TEMPORAL_CONFIG_FILE"] = os.devnull
    program = [sys.executable, "-m", "callwright"]
    shared = [target, "--journal", postgres.url(), "--temporal", temporal.address]
    work = [*program, "worker", *shared]
    if approval_timeout is not None:
        work.append(f"--approval-timeout={approval_timeout}")
    crew = [Service("A worker", work, env=environment) for _ in range(workers)]
    serve = [*program, "serve", *shared, "--port", str(port)]
    page = Service("The page", serve, partial(accepts, port), env=environment)

    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    try:
        with ExitStack() as running:
            for service in (postgres, temporal, *crew, page):
                running.enter_context(service)
            running.callback(_finish_undisturbed)
            print(f"The cluster is up: http://127.0.0.1:{port}/\nTo join it from another terminal:")
            print(f"  callwright worker {shlex.join(shared)}", flush=True)
            while True:
                time.sleep(0.5)
                for service in (postgres, temporal, page, *crew):
                    if (code := service.process.poll()) is None:
                        continue
                    if service not in crew or code > 0:
                        raise service.failure("stopped")
                    print("A worker was stopped. Starting another.", file=sys.stderr)
                    service.launch()
    except KeyboardInterrupt:
        print(f"The cluster has stopped. Its runs are kept in {folder}.", file=sys.stderr)


def _finish_undisturbed() -> None:
    """A second Ctrl-C would leave a service running."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)

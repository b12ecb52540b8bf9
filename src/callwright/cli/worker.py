"""`callwright worker`."""

import asyncio
import logging
import signal

from callwright.cli.loading import load_served


def worker(
    target: str,
    /,
    *,
    temporal: str,
    journal: str | None = None,
    max_runs: int = 100,
    approval_timeout: float | None = None,
) -> None:
    """Work on a cluster's runs until SIGTERM or Ctrl-C, and then let calls in progress finish.

    Args:
        target: FILE.py:NAME, or FILE.py for all its agents.
        temporal: Temporal's HOST:PORT.
        journal: A Postgres URL. Default: the agent's own, else CALLWRIGHT_JOURNAL.
        max_runs: How many runs of each agent to work on at once.
        approval_timeout: Stop a run whose approval has not come within this many seconds.
    """
    from callwright.cluster import Worker

    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("callwright").setLevel(logging.INFO)
    logging.getLogger("psycopg.pool").setLevel(logging.ERROR)  # It reports every try to connect.
    working = Worker(
        load_served([target], journal),
        temporal=temporal,
        max_runs=max_runs,
        approval_timeout=approval_timeout,
    )

    def drain() -> None:
        logging.getLogger("callwright").info("Draining. A second signal ends this at once.")
        working.stop()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, signal.SIG_DFL)

    async def work() -> None:
        loop = asyncio.get_running_loop()
        for number in (signal.SIGTERM, signal.SIGINT):  # Windows has no `add_signal_handler`.
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(drain))
        await working.run()

    asyncio.run(work())

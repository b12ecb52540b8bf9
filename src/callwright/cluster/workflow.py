"""All that Temporal knows of a run: its id, and when a worker should next look at it.

Open workflows are replayed against this code, so change it only behind `workflow.patched`.
"""

from contextlib import suppress
from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy

ADVANCE = "callwright.advance"
# A worker that is silent for this long loses its work. A frozen one can cost this twice, since
# Temporal may answer its last open poll with the retry.
SILENCE = timedelta(seconds=5)


@workflow.defn(name="callwright.run")
class RunWorkflow:
    def __init__(self) -> None:
        self._woken = False

    @workflow.signal
    def wake(self) -> None:
        self._woken = True

    @workflow.run
    async def run(self, run_id: str) -> None:
        while True:
            self._woken = False
            # Seconds until the next look, or None if only a person can move the run on.
            wait = await workflow.execute_activity(
                ADVANCE,
                run_id,
                start_to_close_timeout=timedelta(days=365),
                heartbeat_timeout=SILENCE,
                retry_policy=RetryPolicy(timedelta(seconds=0.1), 2, timedelta(seconds=3)),
            )
            if wait is None and not self._woken:
                return
            if wait:
                with suppress(TimeoutError):
                    await workflow.wait_condition(lambda: self._woken, timeout=wait)
            if workflow.info().is_continue_as_new_suggested():
                workflow.continue_as_new(run_id)

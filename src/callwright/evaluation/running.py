"""Takes every contestant through every case, a few at a time, skipping what is already known."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress

from callwright.errors import RunNotFound, ServiceError
from callwright.evaluation.cases import Case
from callwright.evaluation.output_shape import check_shape
from callwright.evaluation.results import ResultsFile, Trial
from callwright.evaluation.trials import Contestant, attempt, judge

_MAX_OUTAGES = 10


class Evaluation:
    def __init__(
        self,
        cases: Sequence[Case],
        contestants: Sequence[Contestant],
        results: ResultsFile,
        *,
        approve: bool,
        fresh: bool,
    ) -> None:
        self._results, self._approve = results, approve
        self._pairs = [(contestant, case) for contestant in contestants for case in cases]
        for contestant, case in self._pairs:
            if case.expects_output:
                about = f'Case {case.id} expects an "output", but {contestant.name}'
                check_shape(case.output, contestant.setup, about)
        self.total = len(self._pairs)
        self.waiting: list[tuple[Contestant, Case]] = []
        for contestant, case in self._pairs:
            key, run_id = (contestant.name, case.id), contestant.run_id(case)
            trial = results.trials.pop(key, None)
            if trial and fresh:
                with suppress(RunNotFound):
                    contestant.setup.journal.delete(trial.run_id)
            elif trial and trial.run_id == run_id and self._is_settled(trial):
                # Judged again, so that correcting an expectation costs no request.
                results.trials[key] = judge(trial, case, contestant.setup)
                continue
            self.waiting.append((contestant, case))
        results.rewrite()

    def _is_settled(self, trial: Trial) -> bool:
        return trial.status != "failed" and not (trial.status == "paused" and self._approve)

    async def run(self, concurrency: int, finished: Callable[[Trial], None]) -> list[Trial]:
        """Every trial, in the order of the contestants and the cases."""
        queue = iter(self.waiting)
        outages: Counter[str] = Counter()

        async def work() -> None:
            for contestant, case in queue:
                trial = await attempt(contestant, case, approve=self._approve)
                trial = judge(trial, case, contestant.setup)
                self._results.add(trial)
                finished(trial)
                down = trial.reason.startswith(ServiceError.__name__)
                outages[contestant.name] = outages[contestant.name] + 1 if down else 0
                if outages[contestant.name] >= _MAX_OUTAGES:
                    raise ServiceError(f"{_MAX_OUTAGES} cases in a row ended with {trial.reason}")

        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(min(concurrency, len(self.waiting))):
                    workers.create_task(work())
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        trials = self._results.trials
        ordered = {(who.name, c.id): trials.pop((who.name, c.id)) for who, c in self._pairs}
        trials |= ordered
        self._results.rewrite()
        return list(ordered.values())

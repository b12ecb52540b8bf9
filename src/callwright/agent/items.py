"""One item of a batch. Its runs have ids that follow from its key, so the journal has its state.

An item is tried again in a new run if its last one was stopped, or was for another prompt or agent.
That run is told of the earlier side effects, and cannot repeat them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from hashlib import blake2b
from itertools import count
from typing import Any, Literal

from callwright.agent import control
from callwright.agent.prompt import Prompt
from callwright.agent.terms import Terms
from callwright.errors import ModelError, RunError, RunNotFound
from callwright.journal import RunInfo
from callwright.journal.base import busy
from callwright.messages import Usage
from callwright.record import claims
from callwright.record.state import State
from callwright.result import Result
from callwright.run.driver import Driver
from callwright.run.setup import Setup, agents_within
from callwright.tools import context_digests
from callwright.tools.toolbox import working_for


@dataclass(frozen=True)
class Item(Result):
    """The result of one prompt of `Agent.map`."""

    status: Literal["done", "paused", "stopped", "failed"]  # type: ignore[assignment]
    # Its place among the prompts, and what it is known by.
    index: int = 0
    key: Any = ""
    # What its run raised, if it `failed`.
    error: Exception | None = field(default=None, compare=False)


@dataclass
class Job:
    setup: Setup
    name: str
    owner: str
    context: Any
    change_context: bool
    metadata: Mapping[str, Any] | None
    meta: Mapping[str, Any]

    def __post_init__(self) -> None:
        self._journal, self._drivers = self.setup.journal, set[Driver]()
        self._suspended, self._agent, self._digests = False, "", dict[str, str]()

    async def prepare(self) -> None:
        """Raises what would fail every item."""
        control.check_models(self.setup)
        if self.name:
            with working_for(self.owner):
                await control.check_lasting(self.setup)
        await self._journal.call(self._journal.runs, limit=1)
        first = await self.setup.for_run(self.owner, self.context)
        within = (each for each in agents_within(first) if each is not first)
        others = [await each.for_run(self.owner, outer=first.context) for each in within]
        with working_for(self.owner):
            self._agent = digest([await _description(each) for each in (first, *others)])
        # Taken once, since tools may change a context that all the items share.
        self._digests = context_digests.digests(first.context, self.setup.name + self.name)

    def suspend(self) -> None:
        """Calls in progress finish, and their runs are left for the next time."""
        self._suspended = True
        for driver in self._drivers:
            driver.suspend()

    async def do(self, index: int, key: Any, prompt: Prompt) -> Item:
        try:
            self._drivers.add(driver := await self._open(str(key), prompt))
            driver.is_kept = True
            try:
                if self._suspended:
                    driver.suspend()
                return Item(**vars(await driver.run()), index=index, key=key)
            finally:
                self._drivers.discard(driver)
        except Exception as error:
            why, run_id = type(error).__name__, getattr(error, "run_id", None) or ""
            if isinstance(error, ModelError):  # Its frames would keep the whole run in memory.
                error.__traceback__ = None
            failed = partial(Item, "", None, "failed", why, [], run_id, Usage(), {}, ())
            return failed(index=index, key=key, error=error)

    async def _open(self, key: str, prompt: Prompt) -> Driver:
        setup, journal, version = self.setup, self._journal, digest([self._agent, prompt])
        stem = digest([setup.name, self.owner, self.name, key])
        tries, last = await journal.call(self._latest, stem)
        terms = Terms()
        if last:
            state = State([await journal.call(journal.read, last.id)])
            self._check_context(state)
            changed = state.start.meta["batch"]["version"] != version
            if changed and not state.final:
                if await journal.call(journal.is_live, last):
                    raise busy(last.id)
                await claims.cancel(journal, last.id)
                state = State([await journal.call(journal.read, last.id)])
            is_current = not (changed or (state.end and state.end.status == "stopped"))
            # Nothing more is tried while an earlier call's outcome is in doubt.
            if is_current or state.pending:
                return await control.reopen(
                    setup, last.id, context=self.context, change_context=self.context is not None
                )
            terms = _terms_after(state, changed=changed)
        batch = {"name": self.name, "key": key, "version": version, "context": self._digests}
        return await control.start(
            setup,
            prompt,
            run_id=f"{stem}-{tries + 1}",
            context=self.context,
            owner=self.owner,
            metadata=self.metadata,
            meta={**self.meta, "batch": batch, **terms.as_meta()},
        )

    def _check_context(self, state: State) -> None:
        """Or one user would get another's answer, and their own side effect would pass for done."""
        known = {label: [digest] for label, digest in state.start.meta["batch"]["context"].items()}
        is_compared = self.context is not None and not self.change_context
        if is_compared and (differing := context_digests.difference(known, self._digests)):
            raise RunError(
                f"This item was run with another {differing} in context=. Give each user's job its "
                "own owner= or name= or, if it is the same job, pass change_context=True."
            )

    def _latest(self, stem: str) -> tuple[int, RunInfo | None]:
        tries, last = 0, None
        try:
            for tries in count():
                last = self._journal.info(f"{stem}-{tries + 1}")
        except RunNotFound:
            pass
        return tries, last


def _terms_after(state: State, *, changed: bool) -> Terms:
    earlier = Terms.of(state.start.meta).tried or {"effects": [], "changed": False}
    effects = [
        {
            "name": call.name,
            "arguments": [call.arguments, call.started.arguments],
            "value": call.finished.value,
            "known": call.finished.outcome == "ok",
        }
        for call in state.calls.values()
        if call.side_effect and call.started and call.finished
        if call.finished.outcome in ("ok", "unknown")
    ]
    tried = {"effects": earlier["effects"] + effects, "changed": changed or earlier["changed"]}
    return Terms(tried=tried if tried["effects"] else None)


async def _description(setup: Setup) -> list[Any]:
    """What an answer rests on, short of the tools' own code."""
    models = [model.given_name for model in setup.models]
    strategy = getattr(setup.strategy, "__name__", type(setup.strategy).__name__)
    output = setup.output and setup.output.tool.parameters
    return [setup.instructions, models, strategy, output, (await setup.toolbox.current()).specs]


def digest(parts: Any) -> str:
    """Stored keys and run ids rest on this, so it must not change."""
    return blake2b(ascii(parts).encode(), digest_size=10).hexdigest()

"""The front door. Every method here is a thin wrapper around one async driver."""

import os
from collections.abc import (
    AsyncGenerator,
    AsyncIterable,
    Callable,
    Generator,
    Iterable,
    Mapping,
    Sequence,
)
from functools import partial
from typing import TYPE_CHECKING, Any

from callwright import background
from callwright.agent import control
from callwright.agent.attachments import File
from callwright.agent.prompt import Prompt
from callwright.agent.streaming import Opener, aiterate, finish, iterate
from callwright.callers import check_name, decider
from callwright.capabilities.built_in import BUILT_IN_TOOLS, built_in
from callwright.capabilities.form import check_forms
from callwright.capabilities.hooks import Hooks
from callwright.errors import ConfigError
from callwright.events import Event
from callwright.journal import Journal, open_journal
from callwright.messages import FINAL_ANSWER
from callwright.models.model import check_thinking
from callwright.models.request import Thinking
from callwright.models.router import Choice, Router, chain
from callwright.record import claims, decisions
from callwright.record.decisions import Answers
from callwright.result import Result
from callwright.run.capability import Capability
from callwright.run.dispatch import Capabilities
from callwright.run.limits import Limits
from callwright.run.output import Output
from callwright.run.setup import Setup, Strategy
from callwright.strategies import find_strategy
from callwright.strategies.delegation import delegation
from callwright.strategies.handoffs import read_handoffs, relay, tool_name
from callwright.tools.injection import Rule
from callwright.tools.search import ToolSearch
from callwright.tools.tool import Approval, Tool
from callwright.tools.toolbox import Toolbox
from callwright.written_code import RUN_CODE

if TYPE_CHECKING:
    from callwright.agent.items import Item


class Agent:
    """A model with its tools and settings.

    Configuration only, so one agent serves any number of runs at once.
    """

    def __init__(
        self,
        model: Choice | Router,
        *,
        tools: Iterable[Any] = (),
        instructions: str | Callable[..., Any] | None = None,
        name: str | None = None,
        description: str | None = None,
        output: Any = None,
        strategy: str | Strategy = "react",
        limits: Limits = Limits(),  # noqa: B008
        journal: str | os.PathLike[str] | Journal | None = None,
        hooks: Hooks | Sequence[Hooks] = (),
        thinking: Thinking = None,
        tool_choice: str = "auto",
        tool_search: ToolSearch | None = ToolSearch(),  # noqa: B008
        summarizer: Choice | None = None,
        capabilities: Sequence[Capability] = (),
        provenance: bool = True,
        context: Callable[[str], Any] | None = None,
        handoffs: Sequence[Any] = (),
        approval_timeout: float | None = None,
    ) -> None:
        check_thinking(thinking)
        checks = tuple(hooks) if isinstance(hooks, Sequence) else (hooks,)
        if not all(isinstance(check, Hooks) for check in checks):
            raise ConfigError("hooks= takes Hooks(before_call=...), or a list of them.")
        if not isinstance(limits, Limits):
            raise ConfigError("limits= takes Limits(steps=..., tokens=..., cost=..., seconds=...).")
        find_instructions = None
        if callable(instructions):
            (find_instructions := Rule(instructions)).check("instructions=")
            instructions = None
        if not all(isinstance(text, str | None) for text in (instructions, name, description)):
            raise ConfigError("instructions=, name= and description= take text.")
        if approval_timeout is not None and not (
            isinstance(approval_timeout, int | float) and 0 < approval_timeout < 1e9
        ):
            raise ConfigError("approval_timeout= takes a number of seconds above 0.")
        check_forms(capabilities)
        added = Capabilities(capabilities)
        kept = (tool_choice, *Toolbox(added.tools).latest.names)
        summarizers = [] if summarizer is None else chain(summarizer)
        hooked = [each for check in checks for each in check.capabilities()]
        typed = None if output in (None, str) else Output(output)
        reserved = (*BUILT_IN_TOOLS, *added.run_tools, *([FINAL_ANSWER] if typed else ()))
        reserved += (RUN_CODE,) * (strategy == "code")
        self.name = name or "agent"
        self.description = description or ""
        others = read_handoffs(self.name, handoffs)
        toolbox = Toolbox([tools, added.tools], (*reserved, *map(tool_name, others)))
        wanted = {"provenance": bool(provenance), "servers": bool(toolbox.sources)}
        defaults = built_in(summarizers, tool_search, kept, **wanted)
        # For Callwright's own servers and commands; not part of the public surface.
        self.setup = Setup(
            name=self.name,
            models=model.models if isinstance(model, Router) else chain(model),
            router=model if isinstance(model, Router) else None,
            toolbox=toolbox,
            instructions=instructions or "",
            output=typed,
            strategy=find_strategy(strategy),
            limits=limits,
            capabilities=Capabilities([*capabilities, *hooked, *defaults]),
            thinking=thinking,
            tool_choice=tool_choice,
            journal=open_journal(journal),
            approval_timeout=approval_timeout,
            find_context=context_rule(context),
            find_instructions=find_instructions,
            description=self.description or (instructions or "")[:300],
            handoffs=others,
            relay=relay if others else None,
        )

    def __repr__(self) -> str:
        return f"<Agent {self.name}>"

    def as_tool(self, *, approval: Approval = False) -> Tool:
        """What `tools=[agent]` does. Call it yourself to ask for approval before each task."""
        about = self.description or self.setup.instructions[:300] or f"Hand a task to {self.name}."
        return delegation(self.setup, about, approval)

    def run(
        self,
        prompt: Prompt,
        *,
        files: Sequence[File] = (),
        conversation: str | None = None,
        run_id: str | None = None,
        context: Any = None,
        owner: str | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> Result:
        """Run until the model answers, a call waits for a person, or a limit is reached.

        `prompt` is text or OpenAI-style messages. `context` holds values for `Injected`.
        """
        start = self._start(prompt, files, conversation, run_id, context, owner, metadata)
        return background.wait(finish(start))

    async def arun(
        self,
        prompt: Prompt,
        *,
        files: Sequence[File] = (),
        conversation: str | None = None,
        run_id: str | None = None,
        context: Any = None,
        owner: str | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> Result:
        start = self._start(prompt, files, conversation, run_id, context, owner, metadata)
        return await finish(start)

    def stream(
        self,
        prompt: Prompt,
        *,
        files: Sequence[File] = (),
        conversation: str | None = None,
        run_id: str | None = None,
        context: Any = None,
        owner: str | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> Generator[Event, None, None]:
        """The run's events; the last has `.result`.

        Closing the stream cancels the run, unless it has shown an ApprovalNeeded: then it pauses.
        """
        start = self._start(prompt, files, conversation, run_id, context, owner, metadata)
        return iterate(start)

    def astream(
        self,
        prompt: Prompt,
        *,
        files: Sequence[File] = (),
        conversation: str | None = None,
        run_id: str | None = None,
        context: Any = None,
        owner: str | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> AsyncGenerator[Event, None]:
        start = self._start(prompt, files, conversation, run_id, context, owner, metadata)
        return aiterate(start)

    def resume(
        self,
        run_id: str,
        *,
        approve: Answers = (),
        deny: Answers = (),
        results: Mapping[Any, Any] | None = None,
        by: str | None = None,
        roles: Iterable[str] = (),
        context: Any = None,
        change_context: bool = False,
        takeover: bool = False,
    ) -> Result:
        """Carry on a paused, failed or crashed run.

        `approve` and `deny` list ids from `result.pending`, or map them to edited arguments and to
        reasons. `results` maps them to answers, or to what happened. `by` and `roles` say who
        decides. `change_context` says that `context` is meant to differ from the run's. `takeover`
        displaces a writer that is stuck.
        """
        given = run_id, approve, deny, results, by, roles, context, change_context, takeover
        return background.wait(finish(self._reopen(*given)))

    async def aresume(
        self,
        run_id: str,
        *,
        approve: Answers = (),
        deny: Answers = (),
        results: Mapping[Any, Any] | None = None,
        by: str | None = None,
        roles: Iterable[str] = (),
        context: Any = None,
        change_context: bool = False,
        takeover: bool = False,
    ) -> Result:
        given = run_id, approve, deny, results, by, roles, context, change_context, takeover
        return await finish(self._reopen(*given))

    def stream_resume(
        self,
        run_id: str,
        *,
        approve: Answers = (),
        deny: Answers = (),
        results: Mapping[Any, Any] | None = None,
        by: str | None = None,
        roles: Iterable[str] = (),
        context: Any = None,
        change_context: bool = False,
        takeover: bool = False,
    ) -> Generator[Event, None, None]:
        """As `resume`, but it gives the events, as `stream` does."""
        given = run_id, approve, deny, results, by, roles, context, change_context, takeover
        return iterate(self._reopen(*given))

    def astream_resume(
        self,
        run_id: str,
        *,
        approve: Answers = (),
        deny: Answers = (),
        results: Mapping[Any, Any] | None = None,
        by: str | None = None,
        roles: Iterable[str] = (),
        context: Any = None,
        change_context: bool = False,
        takeover: bool = False,
    ) -> AsyncGenerator[Event, None]:
        given = run_id, approve, deny, results, by, roles, context, change_context, takeover
        return aiterate(self._reopen(*given))

    def _start(
        self,
        prompt: Prompt,
        files: Sequence[File],
        conversation: str | None,
        run_id: str | None,
        context: Any,
        owner: str | None,
        metadata: Mapping[str, Any] | None,
    ) -> Opener:
        if owner is not None:
            check_name("owner", owner)
        return partial(
            control.start,
            self.setup,
            prompt,
            files=files,
            conversation=conversation,
            run_id=run_id,
            context=context,
            owner=owner or "",
            metadata=metadata,
        )

    def _reopen(
        self,
        run_id: str,
        approve: Answers,
        deny: Answers,
        results: Mapping[Any, Any] | None,
        by: str | None,
        roles: Iterable[str],
        context: Any,
        change_context: bool,
        takeover: bool,
    ) -> Opener:
        given = decisions.gather(approve, deny, results, decider(by, roles))
        return partial(
            control.reopen,
            self.setup,
            run_id,
            given,
            by=by or "",
            context=context,
            change_context=change_context,
            takeover=takeover,
        )

    def map(
        self,
        prompts: Iterable[Prompt] | Mapping[Any, Prompt],
        *,
        concurrency: int | None = None,
        name: str | None = None,
        progress: bool | None = None,
        context: Any = None,
        owner: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        change_context: bool = False,
    ) -> "list[Item]":
        """A run for each prompt, in their order. Called again, it does only what is left.

        A prompt is known by its text or, in a mapping, by its key. `name` tells two jobs apart.
        """
        from callwright.agent.batch import Batch, check_prompts

        check_prompts(prompts)
        about = context, owner, metadata, change_context
        batch = Batch(self.setup, concurrency, name, progress, *about)
        # Read here, since a database's cursor may belong to this thread.
        is_series = isinstance(prompts, Iterable) and not isinstance(prompts, Mapping)
        listed = list(prompts) if is_series else prompts

        async def collect() -> "list[Item]":
            return sorted([item async for item in batch.do(listed)], key=lambda item: item.index)

        return background.wait(collect())

    def amap(
        self,
        prompts: Iterable[Prompt] | AsyncIterable[Prompt] | Mapping[Any, Prompt],
        *,
        concurrency: int | None = None,
        name: str | None = None,
        progress: bool | None = None,
        context: Any = None,
        owner: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        change_context: bool = False,
    ) -> "AsyncGenerator[Item, None]":
        """As `map`, but it reads prompts as it needs them, and yields each item as it ends."""
        from callwright.agent.batch import Batch

        about = context, owner, metadata, change_context
        return Batch(self.setup, concurrency, name, progress, *about).do(prompts)

    def cancel(self, run_id: str) -> None:
        """End a run for good, whether it is paused, interrupted or at work in any process."""
        background.wait(self.acancel(run_id))

    async def acancel(self, run_id: str) -> None:
        await claims.cancel(self.setup.journal, run_id)


def context_rule(function: Callable[[str], Any] | None) -> Rule | None:
    if function is None:
        return None
    if not callable(function):
        raise ConfigError(
            "context= takes a function from a run's owner to its values. To give the values "
            "themselves, pass run(..., context=values)."
        )
    (rule := Rule(function)).check("context=", "owner")
    return rule

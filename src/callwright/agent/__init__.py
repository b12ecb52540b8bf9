"""The front door. Every method here is a thin wrapper around one async driver."""

import os
from collections.abc import AsyncGenerator, Generator, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from callwright import background
from callwright.agent import control
from callwright.agent.attachments import File
from callwright.agent.prompt import Prompt
from callwright.agent.streaming import Opener, aiterate, finish, iterate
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
from callwright.tools.search import ToolSearch
from callwright.tools.tool import Approval, Tool
from callwright.tools.toolbox import Toolbox


class Agent:
    """Configuration only, so one agent serves any number of runs at once."""

    def __init__(
        self,
        model: Choice | Router,
        *,
        tools: Iterable[Any] = (),
        instructions: str | None = None,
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
    ) -> None:
        check_thinking(thinking)
        checks = tuple(hooks) if isinstance(hooks, Sequence) else (hooks,)
        if not all(isinstance(check, Hooks) for check in checks):
            raise ConfigError("hooks= takes Hooks(before_call=...), or a list of them.")
        if not isinstance(limits, Limits):
            raise ConfigError("limits= takes Limits(steps=..., tokens=..., cost=..., seconds=...).")
        if not all(isinstance(text, str | None) for text in (instructions, name, description)):
            raise ConfigError("instructions=, name= and description= take text.")
        check_forms(capabilities)
        added = Capabilities(capabilities)
        kept = (tool_choice, *Toolbox(added.tools).latest.names)
        summarizers = [] if summarizer is None else chain(summarizer)
        defaults = built_in(summarizers, tool_search, kept, provenance=bool(provenance))
        hooked = [each for check in checks for each in check.capabilities()]
        typed = None if output in (None, str) else Output(output)
        reserved = (*BUILT_IN_TOOLS, *added.run_tools, *([FINAL_ANSWER] if typed else ()))
        self.name = name or "agent"
        self.description = description or ""
        # For Callwright's own servers and commands; not part of the public surface.
        self.setup = Setup(
            name=self.name,
            models=model.models if isinstance(model, Router) else chain(model),
            router=model if isinstance(model, Router) else None,
            toolbox=Toolbox([tools, added.tools], reserved),
            instructions=instructions or "",
            output=typed,
            strategy=find_strategy(strategy),
            limits=limits,
            capabilities=Capabilities([*capabilities, *hooked, *defaults]),
            thinking=thinking,
            tool_choice=tool_choice,
            journal=open_journal(journal),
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
    ) -> Result:
        """`prompt` is text or OpenAI-style messages. `context` holds values for `Injected`."""
        return background.wait(finish(self._start(prompt, files, conversation, run_id, context)))

    async def arun(
        self,
        prompt: Prompt,
        *,
        files: Sequence[File] = (),
        conversation: str | None = None,
        run_id: str | None = None,
        context: Any = None,
    ) -> Result:
        return await finish(self._start(prompt, files, conversation, run_id, context))

    def stream(
        self,
        prompt: Prompt,
        *,
        files: Sequence[File] = (),
        conversation: str | None = None,
        run_id: str | None = None,
        context: Any = None,
    ) -> Generator[Event, None, None]:
        """The run's events; the last has `.result`.

        Closing the stream cancels the run, unless it has shown an ApprovalNeeded: then it pauses.
        """
        return iterate(self._start(prompt, files, conversation, run_id, context))

    def astream(
        self,
        prompt: Prompt,
        *,
        files: Sequence[File] = (),
        conversation: str | None = None,
        run_id: str | None = None,
        context: Any = None,
    ) -> AsyncGenerator[Event, None]:
        return aiterate(self._start(prompt, files, conversation, run_id, context))

    def resume(
        self,
        run_id: str,
        *,
        approve: Answers = (),
        deny: Answers = (),
        results: Mapping[str, Any] | None = None,
        context: Any = None,
        change_context: bool = False,
        takeover: bool = False,
    ) -> Result:
        """Carry on a paused, failed or crashed run.

        `approve` and `deny` list ids from `result.pending`, or map them to edited arguments and to
        reasons. `results` maps them to what happened. `change_context` says that `context` is
        meant to differ from the run's. `takeover` displaces a writer that is stuck.
        """
        return background.wait(
            finish(self._reopen(run_id, approve, deny, results, context, change_context, takeover))
        )

    async def aresume(
        self,
        run_id: str,
        *,
        approve: Answers = (),
        deny: Answers = (),
        results: Mapping[str, Any] | None = None,
        context: Any = None,
        change_context: bool = False,
        takeover: bool = False,
    ) -> Result:
        return await finish(
            self._reopen(run_id, approve, deny, results, context, change_context, takeover)
        )

    def stream_resume(
        self,
        run_id: str,
        *,
        approve: Answers = (),
        deny: Answers = (),
        results: Mapping[str, Any] | None = None,
        context: Any = None,
        change_context: bool = False,
        takeover: bool = False,
    ) -> Generator[Event, None, None]:
        return iterate(
            self._reopen(run_id, approve, deny, results, context, change_context, takeover)
        )

    def astream_resume(
        self,
        run_id: str,
        *,
        approve: Answers = (),
        deny: Answers = (),
        results: Mapping[str, Any] | None = None,
        context: Any = None,
        change_context: bool = False,
        takeover: bool = False,
    ) -> AsyncGenerator[Event, None]:
        return aiterate(
            self._reopen(run_id, approve, deny, results, context, change_context, takeover)
        )

    def _start(
        self,
        prompt: Prompt,
        files: Sequence[File],
        conversation: str | None,
        run_id: str | None,
        context: Any,
    ) -> Opener:
        return partial(
            control.start,
            self.setup,
            prompt,
            files=files,
            conversation=conversation,
            run_id=run_id,
            context=context,
        )

    def _reopen(
        self,
        run_id: str,
        approve: Answers,
        deny: Answers,
        results: Mapping[str, Any] | None,
        context: Any,
        change_context: bool,
        takeover: bool,
    ) -> Opener:
        given = decisions.gather(approve, deny, results)
        return partial(
            control.reopen,
            self.setup,
            run_id,
            given,
            context=context,
            change_context=change_context,
            takeover=takeover,
        )

    def cancel(self, run_id: str) -> None:
        """End a run for good, whether it is paused, interrupted or at work in any process."""
        background.wait(self.acancel(run_id))

    async def acancel(self, run_id: str) -> None:
        await claims.cancel(self.setup.journal, run_id)

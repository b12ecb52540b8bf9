"""What a strategy is written against: the two steps, and little else.

A resumed strategy starts again from its top. Each step has a key that comes out the same the
second time, and a step whose key is in the record returns what was recorded.
"""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from hashlib import blake2b
from typing import Any, NoReturn

from callwright import background
from callwright import events as ev
from callwright.capabilities.hooks import Hooks
from callwright.errors import Diverged, ModelError, ToolError
from callwright.messages import FINAL_ANSWER, Message, ToolCall, to_json
from callwright.models.model import Model
from callwright.models.request import NO_TOOLS, Encoded, Offer, Request
from callwright.models.router import Choice, chain
from callwright.record.conversation import signature
from callwright.record.holding import may_hold_answer
from callwright.record.repeats import Repeats
from callwright.redaction import redact_values
from callwright.run import asking, calling, divergence
from callwright.run.budget import Budget, Exceeded
from callwright.run.ledger import Ledger
from callwright.run.limits import Stopped, advice
from callwright.run.offering import ON_DEMAND
from callwright.run.order import AsRecorded
from callwright.run.output import Output
from callwright.run.results import budget_for
from callwright.run.setup import Setup, StandIn
from callwright.tools.rendering import as_data
from callwright.tools.tool import Tool

_OUTPUT_TRIES = 3


class Run:
    """One agent's part in one run. A workflow uses `prompt`, `ask`, `call` and `remember`."""

    def __init__(
        self,
        setup: Setup,
        ledger: Ledger,
        context: Any,
        scope: str = "",
        parent: "Run | None" = None,
    ) -> None:
        self.id = ledger.run_id
        self.setup = setup
        self.ledger = ledger
        self.context = context
        self.scope = scope
        self.conversation = ledger.state.conversations[scope]
        self.prompt = self.conversation.task.text
        self.hooks: tuple[Hooks, ...] = (*(parent.hooks if parent else ()), *setup.hooks)
        self.checks_answers = any(hooks.before_answer for hooks in self.hooks)
        self.may_withdraw = not scope and bool(ledger.state.waiting)
        self.stand_in: StandIn | None = parent.stand_in if parent else None
        self.builtins: dict[str, Tool] = {FINAL_ANSWER: setup.output.tool} if setup.output else {}
        self.offer, self.offer_key = NO_TOOLS, object()
        self.encoded = Encoded()
        self.window = setup.models[0].context_window
        self.failed: set[Model] = set()
        self.over = False
        self.budget: Budget = Budget(setup, ledger.state, scope, parent.budget if parent else None)
        self._ancestors = parent._lineage() if parent else ()
        self.repeats = Repeats(
            self._lineage()[-1].setup, setup, ledger.state, scope, ledger.tallies
        )
        # The task that the strategy runs in. Any other is a branch of it.
        self.trunk: asyncio.Task[Any] | None = None
        self._own_deadline = None
        if setup.limits.seconds:
            spent = ledger.state.active - self.conversation.began
            self._own_deadline = asyncio.get_running_loop().time() + setup.limits.seconds - spent
        ends = [run._own_deadline for run in self._lineage() if run._own_deadline is not None]
        self.deadline = min(ends, default=None)
        self._position = 0
        self._as_recorded = AsRecorded()
        self._occurrences: Counter[str] = Counter()
        self._wrapped: dict[Any, Tool] = {}

    # The conversation's steps. They follow one another, so a counter is their key.

    async def turn(self, tool_choice: str = "auto") -> ev.ModelReplied:
        """The model's next message, which holds text or calls."""
        self.budget.conversational = True
        while True:
            key = self._next_key()
            if (reply := self.ledger.state.replies.get(key)) is None:
                self.check_wanted()
                if self.ledger.unclaimed[self.scope]:
                    await self.check_time()
                    await divergence.before_turn(self.ledger, self.scope)
                await self._admit(self.view_size)
                with self.budget.spending(), self.ledger.working():
                    if warning := advice(self.setup.limits, self.conversation):
                        await self.note(warning, key=f"{key}!")
                    reply = await asking.take_turn(self, key, tool_choice)
            if reply.message.text or reply.message.calls:
                return reply

    async def call_all(self, calls: Sequence[ToolCall]) -> list[ev.CallFinished]:
        return await self.ledger.together(*(calling.perform(self, call, "model") for call in calls))

    async def note(self, text: str, *, lesson: bool = False, key: str = "") -> None:
        """Tell the model something, in the user's role."""
        key = key or self._next_key()
        if key not in self.ledger.state.memory:
            await self.record(ev.Noted(key, self.ledger.hide(text), lesson))

    # A workflow's steps. They may overlap, so their content is their key.

    async def ask(
        self,
        prompt: str,
        instructions: str | None = None,
        *,
        output: Any = None,
        model: Choice | None = None,
    ) -> Any:
        """One question, outside the conversation and without tools: text, or an `output`."""
        self.check_wanted()
        models = None if model is None else chain(model)
        instructions = self.setup.instructions if instructions is None else instructions
        messages = [Message("user", self.ledger.hide(prompt))]
        if output is None:
            return (await self.aside("", instructions, messages, models)).text
        typed = Output(output)
        for _ in range(_OUTPUT_TRIES):
            reply = await self.aside("", instructions, messages, models, Offer([typed.tool.spec]))
            try:
                return await typed.read(reply)
            except ToolError as error:
                messages = [*messages, Message("user", f"Your answer was refused. {error}")]
        raise ModelError(
            f"The model gave no valid answer in {_OUTPUT_TRIES} tries. {messages[-1].text}"
        )

    async def ask_for_tool(self, call_id: str, prompt: str, instructions: str | None) -> str:
        reply = await self.aside(
            call_id, instructions or "", [Message("user", self.ledger.hide(prompt))], None
        )
        return reply.text

    async def aside(
        self,
        within: str,
        instructions: str,
        messages: list[Message],
        models: Sequence[Model] | None,
        offer: Offer = NO_TOOLS,
        *,
        limited: bool = True,
    ) -> Message:
        key = self._content_key("ask", [within, instructions, *(m.text for m in messages)])
        if (reply := self.ledger.state.replies.get(key)) is None:
            if limited:
                await self._admit(sum(message.tokens for message in messages))
            choice = FINAL_ANSWER if offer.specs else "auto"
            request = Request(instructions, messages, offer, choice, self.setup.thinking)
            with self.budget.spending(), self.ledger.working():
                reply = await asking.ask_aside(self, key, request, models)
        elif not within:
            await self._as_before(reply)
        if reply.truncated and limited:
            raise ModelError("The reply was cut off. Ask for less, or raise Model(max_tokens=...).")
        return reply.message

    async def call(self, tool: Callable[..., Any] | str, /, **arguments: Any) -> Any:
        """A tool's result as JSON data, the same live and on resume. Failure raises ToolError."""
        self.check_wanted()
        chosen = await self._choose(tool)
        name = tool if isinstance(tool, str) else chosen.name
        if not chosen.repeatable:
            self.ledger.journal.check_lasting(self.id, name)
        plain = as_data(arguments)
        key = self._content_key("call", signature(name, redact_values(plain, names=True)))
        call = ToolCall(key, name, plain)
        record = self.ledger.state.calls.get(key)
        if record is None:
            await self.check_time()
            in_branch = asyncio.current_task() is not self.trunk
            await divergence.before_call(self.ledger, self.scope, call, chosen, in_branch=in_branch)
        recorded = record and record.finished
        result = await calling.perform(self, call, "workflow", chosen)
        if recorded:
            await self._as_before(result)
        if result.is_error:
            raise ToolError(result.text)
        return result.value

    async def remember(self, name: str, compute: Callable[[], Any]) -> Any:
        """A value, such as the time, that is worked out once and then read from the record."""
        self.check_wanted()
        key = self._content_key("value", name)
        if key not in self.ledger.state.memory:
            with self.ledger.working():
                if self.stand_in:
                    compute = partial(self.stand_in.value, self, key)
                value = as_data(await background.call(compute))
                if self.ledger.hide(text := to_json(value)) != text:
                    value = redact_values(value, names=True)
                await self.record(ev.Remembered(key, value))
        return self.ledger.state.memory[key]

    async def _as_before(self, recorded: ev.Event) -> None:
        """A recorded step would otherwise end at once, and the workflow might go another way."""
        with self.ledger.working():
            if isinstance(recorded, ev.CallFinished) and recorded.abandoned:
                await asyncio.sleep(recorded.seconds)
            if asyncio.current_task() is not self.trunk:
                await self._as_recorded.wait(recorded.seq)

    async def _choose(self, tool: Callable[..., Any] | str) -> Tool:
        with self.ledger.working():
            tools = await self.setup.toolbox.current()
        if isinstance(tool, str):
            if tool not in tools.by_name:
                raise Diverged(f"The workflow calls {tool!r}, which is none of the agent's tools.")
            return tools.by_name[tool]
        if tool not in self._wrapped:
            self._wrapped[tool] = tools.for_function(tool)
        return self._wrapped[tool]

    # Limits.

    async def _admit(self, size: int) -> None:
        """Returns once a request of `size` tokens may go, or stops the run."""
        await self.check_time()
        for run in self._lineage():
            for hooks in run.setup.hooks:
                if hooks.should_stop:
                    latest = run.conversation.latest
                    with self.ledger.working():
                        verdict = await background.call(
                            hooks.should_stop, run.conversation.usage, latest
                        )
                    if verdict:
                        await run.stop(verdict if isinstance(verdict, str) else "hook")
        while (hindrance := self.budget.check(size)) is not None:
            if isinstance(hindrance, Exceeded):
                spent = next(run for run in self._lineage() if run.scope == hindrance.scope)
                await spent.stop(hindrance.reason)
            await hindrance
            await self.check_time()

    @property
    def view_size(self) -> int:
        return min(self.window, int(self.conversation.tokens * self.conversation.scale))

    def check_wanted(self) -> None:
        """A branch that outlives its workflow takes no further step."""
        for run in self._lineage():
            if run.over:
                raise asyncio.CancelledError

    async def park(self) -> NoReturn:
        self.check_wanted()
        await self.ledger.park(self.scope)

    async def check_time(self) -> None:
        for run in self._lineage():
            if run.conversation.stopping:
                raise Stopped(run.conversation.stopping, run.scope)
        if self.deadline is not None and asyncio.get_running_loop().time() >= self.deadline:
            await self.out_of_time()

    async def out_of_time(self) -> NoReturn:
        spent = next((run for run in self._lineage() if run._own_deadline == self.deadline), self)
        await spent.stop("seconds")

    def time_for(self, timeout: float | None) -> float | None:
        if self.deadline is None:
            return timeout
        left = max(0.001, self.deadline - asyncio.get_running_loop().time())
        return min(left, timeout or left)

    async def stop(self, reason: str, text: str | None = None) -> NoReturn:
        """End with `text` or, without it, with whatever answer the model can give now."""
        if not self.conversation.stopping:
            await self.record(ev.Stopping(reason))
        raise Stopped(self.conversation.stopping, self.scope, text)

    # Bookkeeping.

    async def record(self, event: ev.Event, *, durable: bool = False) -> None:
        event.scope = self.scope
        event.held = self.checks_answers and may_hold_answer(event, self.ledger.state.conversations)
        await self.ledger.record(event, durable=durable)

    def find_tool(self, name: str) -> Tool | None:
        own = self.setup.toolbox.latest.by_name.get(name)
        return own or self.builtins.get(name) or ON_DEMAND.get(name)

    @property
    def result_budget(self) -> int:
        return budget_for(self.setup.limits, self.window)

    def _lineage(self) -> tuple["Run", ...]:
        return (self, *self._ancestors)

    def _next_key(self) -> str:
        self._position += 1
        return f"{self.scope}#{self._position}"

    def digest(self, kind: str, content: Any) -> str:
        text = to_json([self.scope, content]).encode(errors="replace")
        return f"{kind}_{blake2b(text, digest_size=8).hexdigest()}"

    def _content_key(self, kind: str, content: Any) -> str:
        digest = self.digest(kind, content)
        self._occurrences[digest] += 1
        return f"{digest}_{self._occurrences[digest]}"

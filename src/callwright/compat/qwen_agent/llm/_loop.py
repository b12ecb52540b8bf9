"""Runs Callwright's loop for a Qwen-Agent program.

The loop runs in the background. Each of its tools only waits for a value, which this generator
works out when the program asks for more: on the program's thread, one call at a time, in order.
"""

import asyncio
import json
import os
from collections import deque
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing
from typing import Any

from callwright import events as ev
from callwright.agent import Agent
from callwright.capabilities import BoundCall
from callwright.capabilities.provenance import Provenance
from callwright.errors import ConfigError, ModelError, ToolError
from callwright.messages import ToolCall
from callwright.models.model import Model
from callwright.run.limits import Limits
from callwright.run.run import Run
from callwright.tools.context import ToolContext
from callwright.tools.foreign import qwen_result, qwen_schema
from callwright.tools.tool import Tool

from .._errors import ModelServiceError
from ._history import to_openai
from ._reply import Reply
from .schema import Message

# Takes a tool's name, its arguments as JSON, and the reply so far.
CallTool = Callable[[str, str, list[Message]], Any]

# A program that allows no more than this wants a label, and cuts the reply off on purpose.
_LABEL_TOKENS = 4


def converse(
    model: Model,
    choice: str,
    messages: Sequence[Message],
    functions: Sequence[Mapping[str, Any]],
    call_tool: CallTool | None = None,
    *,
    files: Sequence[str] = (),
    direct: Container[str] = (),
    ours: Mapping[str, Tool | None] | None = None,
    provenance: bool = False,
) -> Iterator[list[Message]]:
    """The new messages so far, again and again. Without `call_tool`, it ends after one reply.

    The results of the tools named in `direct` end the run. `ours` has the Callwright tool behind
    each function that stands for one.
    """
    values: dict[str, Future[Any]] = {}
    left = Future[None]()

    async def wait(context: ToolContext, /, **arguments: Any) -> Any:
        task = asyncio.current_task()
        assert task
        # Once the program has left no value will come, so the call needs no time to finish.
        left.add_done_callback(lambda _: task.get_loop().call_soon_threadsafe(task.cancel))
        return await asyncio.wrap_future(values.setdefault(context.call_id, Future()))

    tools = [_tool(wait, function.get("function", function), direct) for function in functions]
    tools = [t.guarded_as(inner) if (inner := (ours or {}).get(t.name)) else t for t in tools]
    agent = Agent(
        model,
        tools=tools,
        strategy="react" if call_tool else _one_reply,
        limits=Limits(steps=_steps(), result_tokens=model.context_window),
        tool_choice=choice,
        tool_search=None,
        capabilities=[_Refusing()] * provenance,
        provenance=False,
    )
    reply = Reply(prompted=bool(tools and model.dialect.tool_format))
    own = {tool.name for tool in tools}
    waiting: deque[ToolCall] = deque()
    ready: dict[str, ev.CallStarted | ev.CallFinished] = {}
    unfinished = ""

    def answer(call: ToolCall, event: ev.CallStarted | ev.CallFinished) -> Iterator[list[Message]]:
        if isinstance(event, ev.CallFinished):  # Refused, or answered by the loop itself.
            reply.add_result(call, event.text, refused=event.is_error)
            yield reply.messages
        elif call_tool:
            params = json.dumps(event.arguments, ensure_ascii=False)
            # The event names the tool that runs, where the call may be a call_again.
            value = call_tool(event.name, params, reply.messages)
            reply.add_result(call, value)
            yield reply.messages
            values.setdefault(call.id, Future()).set_result(qwen_result(value))

    try:
        run = agent.stream(to_openai(messages, model.dialect.vision), files=files)
        with closing(run), ExitStack() as before_closing:
            before_closing.callback(left.set_result, None)
            for event in run:
                if reply.hear(event):
                    yield reply.messages
                elif isinstance(event, ev.ModelReplied) and not event.aside:
                    reply.close_turn(event)
                    unfinished = "length" if event.truncated and not call_tool else ""
                    if reply.messages:
                        yield reply.messages
                    waiting.extend(event.message.calls if call_tool else ())
                elif isinstance(event, ev.CallFinished) or (
                    isinstance(event, ev.CallStarted) and event.name in own
                ):
                    ready.setdefault(event.call_id, event)
                    while waiting and waiting[0].id in ready:
                        call = waiting.popleft()
                        yield from answer(call, ready[call.id])
                elif isinstance(event, ev.RunEnded) and event.reason:
                    unfinished = event.reason
    except ModelError as error:
        failure = ModelServiceError(error, str(error.status or type(error).__name__), str(error))
        failure.status = error.status
        raise failure from error
    if unfinished:
        for_label = 0 < (model.max_tokens or 0) <= _LABEL_TOKENS
        reply.mark_unfinished(unfinished, in_words=not for_label)
    yield reply.messages


class _Refusing(Provenance):
    """This loop cannot pause, so what would wait for a person goes back to the model."""

    async def judge_call(self, run: Run, call: BoundCall) -> None:
        if await super().judge_call(run, call):
            doubts = "; ".join(str(each) for each in await self.explain(run, call) if each.doubted)
            raise ToolError(f"{doubts}. Tell the user, who can state the value if they want it.")


async def _one_reply(run: Run) -> None:
    await run.turn(run.part.settings.tool_choice)


def _tool(function: Callable[..., Any], spec: Mapping[str, Any], direct: Container[str]) -> Tool:
    if not (name := spec.get("name") or spec.get("name_for_model")):
        raise ConfigError("Each function is a dict with a name, a description and parameters.")
    description = spec.get("description") or spec.get("description_for_model") or ""
    parameters = qwen_schema(spec.get("parameters"))
    return Tool(
        function,
        name=name,
        description=description,
        parameters=parameters,
        timeout=None,
        direct=name in direct,
    )


def _steps() -> int:
    written = os.environ.get("QWEN_AGENT_MAX_LLM_CALL_PER_RUN", "").strip() or "20"
    if not (written.isdecimal() and int(written)):
        raise ConfigError("QWEN_AGENT_MAX_LLM_CALL_PER_RUN must be a whole number above 0.")
    return int(written)

"""A small model lists all its steps at once, so it picks its skill before that, in one word."""

from collections.abc import Iterable
from dataclasses import replace

from callwright.capabilities import Completion, Constraint, Message, Run, Send, Turn
from callwright.capabilities.skills.opened import OPEN
from callwright.messages import ToolCall, clip, to_json, unique_id

_QUESTION = "Request: {}\n\nWhich of the skills is for this request? Say its name, or none."
_REQUEST_TOKENS = 300


async def chosen_call(names: Iterable[str], run: Run, turn: Turn, send: Send) -> Completion | None:
    """A reply that opens the skill, if the model names one."""
    known = {name.casefold(): name for name in names}
    question = Message("user", _QUESTION.format(clip(run.prompt, _REQUEST_TOKENS)))
    alone = turn.but(
        with_tools=False,
        constraint=Constraint("root ::= " + " | ".join(map(to_json, [*known.values(), "none"]))),
        rewrite=lambda messages: [question],
        quiet=lambda: True,
    )
    reply = await send(alone)
    if (name := known.get(reply.message.text.strip(" \n*`'\".。").casefold())) is None:
        return None
    call = ToolCall(unique_id("", set()), OPEN, {"name": name})
    return replace(reply, message=Message("assistant", calls=(call,)), truncated=False, repairs=[])

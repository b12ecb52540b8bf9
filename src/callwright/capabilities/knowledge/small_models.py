"""A small model tends to answer from its head, and to cite nothing. Code does both for it."""

import re
from dataclasses import replace

from callwright.capabilities import Completion, Message, Run, Turn
from callwright.capabilities.knowledge.support import figures
from callwright.messages import FINAL_ANSWER, ToolCall, Usage, unique_id
from callwright.record.citations import SEARCH_PREFIX, citations

_SMALL_TALK = (
    r"(?i)(?:\W|hello|hi|hey|there|thanks?|you|very much|good|morning|afternoon|evening|night|bye"
    r"|ok(?:ay)?|how are|who are"
    r"|[你您]们?|早上|上午|下午|晚上|[早好谢的了啦啊呀吗嗨]|再见|辛苦|是谁|在)*+"
)
_QUERY_LENGTH = 500


def after_searching(run: Run, turn: Turn, reply: Completion, tool: str) -> Completion:
    view, said, query = run.view, reply.message, run.prompt[:_QUERY_LENGTH]
    if view.turns or turn.tool_choice != "auto" or tool not in view.offered:
        return reply
    if re.fullmatch(_SMALL_TALK, query) or not (said.text or said.calls):
        return reply
    calls = tuple(call for call in said.calls if call.name != FINAL_ANSWER)
    # Another library of the agent's may have put its own search there.
    if not all(c.name.startswith(SEARCH_PREFIX) and c.arguments == {"query": query} for c in calls):
        return reply
    if all(call.name != tool for call in calls):
        calls += (ToolCall(unique_id("", set()), tool, {"query": query}),)
    # With a usage of its own, so that the answer is recorded as set aside.
    return replace(reply, message=Message("assistant", calls=calls), usage=Usage(), repairs=[])


def with_labels(run: Run, reply: Completion) -> Completion:
    """Cites the passages that hold the answer's figures. Shared words would prove too little."""
    said, passages = reply.message, run.sources.passages()
    if said.calls or citations(said.text, passages):
        return reply
    left, labels = figures(said.text, in_words=False) - figures(run.prompt), list[str]()
    held = [(passage.label, figures(passage.text)) for passage in passages if left]
    while held := [(label, found & left) for label, found in held if found & left]:
        label, found = max(held, key=lambda each: len(each[1]))
        left -= found
        labels += [label] * (label not in labels)
    return replace(reply, message=replace(said, text=" ".join([said.text, *labels])))

"""Approval in a plain chat: the answer lists the waiting calls, and the next message decides."""

import re
from typing import Any

from callwright import events as ev
from callwright.errors import RunError
from callwright.journal import RunInfo
from callwright.run import history
from callwright.run.decisions import gather
from callwright.run.state import State
from callwright.server.approvals import describe
from callwright.server.chat.reading import text_of
from callwright.server.hub import Hub

_WORDS = {"approve": True, "批准": True, "deny": False, "拒绝": False}
_MARK = re.compile(r"\(run ([\w-]+), step (\d{1,9})\)$")


def notice(state: State) -> str:
    return (
        f"Waiting for approval 等待批准:\n\n```\n{describe(state.pending)}\n```\n\n"
        f"Reply approve or deny. 请回复“批准”或“拒绝”。(run {state.start.run_id}, step {state.seq})"
    )


async def state_at(hub: Hub, run_id: str, seq: int) -> State:
    return await hub.journal.call(history.load, hub.journal, run_id, seq)


async def read_decision(
    hub: Hub, messages: list[Any], owner: str, agent: str
) -> tuple[RunInfo, list[ev.Decided], int] | None:
    """The run, decisions and seq, if the last message answers a notice just before it."""
    approved = _WORDS.get(text_of(messages[-1]).strip().strip("\"'“”.。!！").lower())
    if approved is None or len(messages) < 2 or messages[-1].get("role") != "user":
        return None
    shown = text_of(messages[-2]).rstrip()
    if not (mark := _MARK.search(shown[-300:])):
        return None
    info = await hub.info(mark[1], owner, agent)
    state = await state_at(hub, info.id, int(mark[2]))
    # A model can write a notice too. It must not get approval for calls other than those it shows.
    if not state.pending or not "".join(shown.split()).endswith("".join(notice(state).split())):
        raise RunError("The calls shown are not those that the run waits with. Nothing was run.")
    decisions = gather(approve=state.pending) if approved else gather(deny=state.pending)
    return info, decisions, state.seq

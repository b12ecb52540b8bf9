"""A pause in a plain chat: the answer says what the run waits for, and the next message replies.

Where a yes or no is due, any other message starts a new run. That may ask for the same calls, so
the old ones are withdrawn.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from callwright import events as ev
from callwright.agent.terms import Terms
from callwright.errors import ConfigError, RunBusy, RunError, RunNotFound
from callwright.hosting.hosting import Hosting
from callwright.hosting.questions import answer_to, awaited, to_ask, worded
from callwright.messages import to_json
from callwright.record.state import State
from callwright.server.chat.own_words import own_words
from callwright.server.chat.prompt import Json, text_of
from callwright.server.pending_text import describe, escaped
from callwright.yes_or_no import read_answer

_MARK = re.compile(r"\(run ([\w-]+), step (\d{1,9})\)$")


def notice(state: State) -> str:
    asked, mark = to_ask(state.pending), f"(run {state.start.run_id}, step {state.seq})"
    if not asked:
        return (
            f"Waiting for approval by 等待批准，审批人: {escaped(awaited(state.pending))}\n\n"
            f"```\n{describe(state.pending)}\n```\n\nReply no to withdraw it, or anything else "
            f"to see how it stands. 回复“不要”可撤回，回复其他内容可查看进展。{mark}"
        )
    if asked[0].kind == "question":
        return f"{worded(asked[0])}\n\n{mark}"
    return (
        f"Waiting for approval 等待批准:\n\n```\n{describe(asked)}\n```\n\n"
        f"Reply approve or deny. 请回复“批准”或“拒绝”。{mark}"
    )


class Response(NamedTuple):
    """What a message does to the run whose notice it follows."""

    run_id: str
    # The seq after which the run's events are news.
    after: int
    decisions: Sequence[ev.Decided] = ()
    withdraws: bool = False


async def read_response(
    host: Hosting, messages: list[Any], owner: str, agent: str, terms: Terms
) -> Response | None:
    """None unless the last message answers a notice just before it."""
    shown, reply = text_of(messages[-2]) if len(messages) > 1 else "", messages[-1]
    if not (mark := _mark_in(shown)):
        return None
    words = own_words(reply)
    answer = read_answer(words.text)
    # "No, use this one" with a file is a new request, since a decision cannot carry the file.
    is_plain = answer and not (answer.reason and words.with_files)
    if reply.get("role") != "user" or not (
        is_plain or (words.text.strip() and not words.with_files)
    ):
        return None
    try:
        info = await host.info(mark[1], owner, agent)
        state = await host.state(info.id, int(mark[2]))
        if not _is_notice(shown, state):
            raise RunError(
                "The calls shown are not those that the run waits with. Nothing was run."
            )
    except RunError:
        if answer:
            raise
        return None
    if not (asked := to_ask(state.pending)):
        return Response(info.id, state.seq - 1, withdraws=bool(answer and not answer.yes))
    if asked[0].kind == "question":
        decisions = [answer_to(asked[0], words.text)]
    elif answer:
        decisions = answer.to(asked)
    else:
        return None
    _check_terms(terms, Terms.of(state.start.meta))
    decisions = [replace(each, message_id=f"chat-{state.seq}") for each in decisions]
    if asked[0].kind == "question" and info.seq > state.seq:
        stands = (await host.state(info.id)).decisions.get(asked[0].id)
        if stands and stands.message_id != decisions[0].message_id:  # It was answered elsewhere.
            decisions = []
    return Response(info.id, state.seq, decisions)


async def withdraw(host: Hosting, messages: list[Json], owner: str, agent: str) -> list[Json]:
    """Ends the run whose notice these messages pass over, and adds to them what it did."""
    at = max((at for at, each in enumerate(messages) if each["role"] == "assistant"), default=-1)
    if at < 0 or not (mark := _mark_in(shown := text_of(messages[at]))):
        return messages
    try:
        info = await host.info(mark[1], owner, agent)
    except RunNotFound:
        return messages
    if not _is_notice(shown, await host.state(info.id, int(mark[2]))):
        return messages
    if info.status == "running":
        raise RunBusy(f"Run {info.id} was decided, and is at work. Send this again once it ends.")
    await host.cancel(info.id)
    return [*messages[:at], *_calls_of(await host.state(info.id)), *messages[at:]]


def _check_terms(asked: Terms, recorded: Terms) -> None:
    """A run goes on as it began, and even after a denial it may make other calls."""
    if asked.no_calls:
        raise ConfigError(
            'An answer lets the run go on with its tools, which tool_choice "none" forbids. '
            "Nothing was decided. Leave tool_choice out."
        )
    if asked.schema and json.loads(asked.schema) != json.loads(recorded.schema or "null"):
        raise ConfigError(
            "The waiting run was not started with this response_format. Nothing was decided. "
            "Send the one that it had, or none."
        )


def _mark_in(shown: str) -> re.Match[str] | None:
    return _MARK.search(shown.rstrip()[-300:])


def _is_notice(shown: str, state: State) -> bool:
    """A model can write a notice too. It must not decide calls other than those it shows."""
    return bool(state.pending) and "".join(shown.split()).endswith("".join(notice(state).split()))


def _calls_of(state: State) -> list[Json]:
    """Without these, the next run would do again what was done before the pause, or since."""
    messages: list[Json] = []
    for call in state.calls.values():
        if call.weighty and call.finished:
            arguments = call.started.arguments if call.started else call.arguments
            function = {"name": call.name, "arguments": to_json(arguments)}
            call_id = f"earlier_{len(messages) // 2}"
            messages += [
                {"role": "assistant", "tool_calls": [{"id": call_id, "function": function}]},
                {"role": "tool", "tool_call_id": call_id, "content": call.finished.text},
            ]
    return messages

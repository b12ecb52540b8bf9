"""Says in a message what a task waits for, and reads the reply. Only a plain yes approves."""

from collections.abc import Sequence
from dataclasses import asdict

from a2a import types
from a2a.helpers import get_message_text

from callwright.errors import ConfigError
from callwright.events import Decided
from callwright.hosting.questions import answer_to, awaited, to_ask, worded
from callwright.messages import to_json
from callwright.record.decisions import gather
from callwright.remote.a2a_parts import data_part, read_data, text_part
from callwright.result import Pending
from callwright.server.pending_text import describe, escaped
from callwright.yes_or_no import read_answer

_KINDS = ("approve", "deny", "results")
_HOW = 'Reply in this task with "yes" (同意), or with "no" (拒绝) and any reason after a comma.'


def is_question(pending: Sequence[Pending]) -> bool:
    return {call.kind for call in to_ask(pending)} == {"question"}


def question(pending: Sequence[Pending]) -> list[types.Part]:
    if not (own := to_ask(pending)):
        return [
            text_part(f"{_for_others(pending)}\n{describe(pending)}"),
            data_part({"pending": []}),
        ]
    if is_question(pending):
        return [text_part(worded(own[0]))]
    lines = []
    for call in own:
        begun = " was interrupted and may have taken effect; yes runs it again."
        asked = f"{call.name}({to_json(call.arguments)}){begun * call.outcome_unknown} {call.note}"
        lines += [asked.rstrip(), *(source.listed for source in call.sources)]
    return [
        text_part("\n".join(["Waiting for approval:", *map(escaped, lines), _HOW])),
        data_part({"pending": [asdict(call) for call in own]}),
    ]


def read_reply(message: types.Message, pending: Sequence[Pending]) -> list[Decided]:
    if not (own := to_ask(pending)):
        raise ConfigError(_for_others(pending))
    if data := read_data(message.parts):
        return _decisions_in(data)
    if is_question(pending):
        if not (text := get_message_text(message)).strip() or not all(
            p.text for p in message.parts
        ):
            raise ConfigError("The task is still waiting. Answer its question in text alone.")
        return [answer_to(own[0], text)]
    if answer := read_answer(get_message_text(message)):
        return answer.to(own)
    raise ConfigError(f"The task is still waiting for approval. {_HOW}")


def _for_others(pending: Sequence[Pending]) -> str:
    return (
        f"The task waits for approval by {escaped(awaited(pending))}, which no reply can give. "
        "Get the task again later, or cancel it."
    )


def _decisions_in(parts: list[object]) -> list[Decided]:
    given = parts[0] if len(parts) == 1 and isinstance(parts[0], dict) else {}
    usable = all(
        kind in _KINDS
        and (
            isinstance(ids, dict)
            or (kind != "results" and isinstance(ids, list) and set(map(type, ids)) <= {str})
        )
        for kind, ids in given.items()
    )
    if not (usable and any(given.values())):
        raise ConfigError(
            'The task is still waiting. Send one data part, such as {"approve": [ID]}, '
            '{"deny": {ID: REASON}} or {"results": {ID: VALUE}}.'
        )
    return gather(**given)

"""From what a caller gives to the first event of a run."""

import os
import time
from collections.abc import Sequence
from typing import Any

from callwright import events as ev
from callwright.agent.attachments import File, read_files, with_documents
from callwright.errors import ConfigError, RunError
from callwright.journal import Journal
from callwright.messages import Message
from callwright.openai_format import read_messages
from callwright.record import history
from callwright.record.state import State
from callwright.redaction import redact, redact_values
from callwright.run.capability import Opening
from callwright.run.setup import Setup, instructions_for

Prompt = str | Sequence[Any]

MAX_ID_LENGTH = 200


async def prepare(
    setup: Setup,
    prompt: Prompt,
    files: Sequence[File],
    conversation: str | None,
    run_id: str | None,
    owner: str,
    meta: dict[str, Any] | None,
) -> tuple[State, ev.RunStarted]:
    for name, value in (("run_id", run_id), ("conversation", conversation)):
        usable = isinstance(value, str) and 0 < len(value) <= MAX_ID_LENGTH and value.isprintable()
        if value is not None and not usable:
            raise ConfigError(f"{name} must be printable text of 1 to {MAX_ID_LENGTH} characters.")
    journal, state, model = setup.journal, State(), setup.models[0]
    if conversation:
        state = await journal.call(history.before_run, journal, conversation, owner)
    listed = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
    if not isinstance(listed, list | tuple):
        raise ConfigError("A prompt is text, or a list of OpenAI-style message dicts.")
    system, messages = read_messages(listed, state.call_ids)
    if files and not (messages and messages[-1].role == "user"):
        messages.append(Message("user"))
    if not messages:
        raise ConfigError("The prompt is empty. Say what you want done.")
    last, typed = messages[-1], redact(messages[-1].text)
    documents: dict[str, list[str]] = {}
    if files:
        await model.prepare()
        last.media, documents = await read_files(files, last.media, setup.models)
    results = {message.call_id: redact(message.text) for message in messages if message.call_id}
    opening = Opening(typed, documents, results, model.context_window, setup.limits)
    shown = await setup.capabilities.abridge(opening) if documents or results else {}
    last.text = with_documents(last.text, documents, shown)
    said = "\n".join([setup.instructions, system, *(message.text for message in messages)])
    if masked := redact(said) != said:
        for message in messages:
            message.text = redact(message.text)

    def trusts(name: str) -> bool:
        tool = setup.toolbox.latest.by_name.get(name)
        return tool is not None and tool.author == "tool"

    return state, ev.RunStarted(
        run_id or os.urandom(8).hex(),
        setup.name,
        instructions_for(setup, system),
        tuple(messages),
        conversation or "",
        owner,
        {name: pages for name, pages in documents.items() if name in shown},
        meta or {},
        redact(system),
        {call_id: redact(shown[call_id]) for call_id in results if call_id in shown},
        attached=list(documents),
        typed=typed if documents else "",
        trusted=[call.id for message in messages for call in message.calls if trusts(call.name)],
        seq=1,
        masked=masked,
        time=time.time(),
    )


async def check_same(journal: Journal, wanted: ev.RunStarted) -> None:
    def identity(start: Any) -> object:
        said = [
            [m.role, m.text, [[call.name, call.arguments] for call in m.calls]]
            for m in start.messages
        ]
        media = [[(each.data, each.url) for each in m.media] for m in start.messages]
        given = redact_values([start.system, said, start.documents])
        return start.agent, start.owner, start.conversation, given, media

    (recorded,) = await journal.call(journal.read, wanted.run_id, 0, 1)
    if identity(recorded) != identity(wanted):
        error = RunError(
            f"The id {wanted.run_id!r} belongs to a run with another prompt, system message or "
            "attachment. Use a new id."
        )
        error.run_id = wanted.run_id
        raise error

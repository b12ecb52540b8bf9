"""From what a caller gives to the first event of a run."""

import os
import time
from collections.abc import Mapping, Sequence
from typing import Any

from callwright import events as ev
from callwright.agent.attachments import File, read_files, with_documents
from callwright.callers import check_name
from callwright.errors import ConfigError, RunError
from callwright.journal import Journal
from callwright.messages import Message, to_bytes
from callwright.openai_format import read_messages
from callwright.record import history
from callwright.record.state import State
from callwright.redaction import redact, redact_values
from callwright.run.capability import Opening
from callwright.run.setup import Setup, instructions_for
from callwright.strategies.handoffs import next_speaker
from callwright.tools.rendering import as_data

Prompt = str | Sequence[Any]

MAX_METADATA_BYTES = 16 * 2**10


async def prepare(
    first: Setup,
    prompt: Prompt,
    *,
    files: Sequence[File] = (),
    conversation: str | None = None,
    run_id: str | None = None,
    owner: str = "",
    meta: dict[str, Any] | None = None,
    metadata: Mapping[str, Any] | None = None,
) -> tuple[State, ev.RunStarted]:
    for name, value in (("run_id", run_id), ("conversation", conversation)):
        if value is not None:
            check_name(name, value)
    journal, state, setup, labels = first.journal, State(), first, _read_metadata(metadata)
    if conversation:
        state = await journal.call(history.before_run, journal, conversation, owner)
        setup = await next_speaker(first, state.conversations[""].agent, owner)
    model = setup.models[0]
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
        first.name,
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
        metadata=labels,
        speaker="" if setup is first else setup.name,
        seq=1,
        masked=masked,
        time=time.time(),
    )


def _read_metadata(metadata: Mapping[str, Any] | None) -> dict[str, Any]:
    if metadata is None:
        return {}
    if not isinstance(metadata, Mapping):
        raise ConfigError('metadata= takes a dict, such as {"ticket": 17}.')
    data: dict[str, Any] = redact_values(as_data(dict(metadata)), names=True)
    if len(to_bytes(data)) > MAX_METADATA_BYTES:
        raise ConfigError("metadata= takes up to 16 KB. Keep the rest yourself, under an id.")
    return data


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
            f"The id {wanted.run_id!r} belongs to a run with another prompt, system message, "
            "attachment or owner. Use a new id."
        )
        error.run_id = wanted.run_id
        raise error

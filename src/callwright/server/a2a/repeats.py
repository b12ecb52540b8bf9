"""Tells a message that is sent again from a new one: only the same id and content are a retry.

A task's id comes from its first message alone, so every server on a journal finds the same task.
"""

import hashlib
from dataclasses import dataclass

from a2a import types

from callwright.errors import ConfigError
from callwright.messages import to_json
from callwright.remote.a2a_parts import read_data
from callwright.server.a2a.tasks import Record


@dataclass(frozen=True, slots=True)
class Place:
    run_id: str
    context_id: str


class Sent:
    """A caller's message, with its text and data parts as one prompt."""

    def __init__(self, message: types.Message) -> None:
        self.id, self.context_id = message.message_id, message.context_id
        self.files: list[types.Part] = []
        texts = []
        for part in message.parts:
            kind = part.WhichOneof("content")
            if kind == "text":
                texts.append(part.text)
            elif kind == "data":
                texts.append(to_json(read_data([part])[0]))
            elif kind:
                self.files.append(part)
            else:
                raise ConfigError("Each part must have one of text, data, raw and url.")
        self.text = "\n\n".join(texts)
        self.digest = _named(self.text, *(part.url or _digest(part.raw) for part in self.files))

    def places(self, owner: str, agent: str) -> tuple[Place, Place]:
        """Its task's place if it is the first with its id, and if another message has that."""
        first = _named(owner, agent, self.id)
        # A retry may name the context that the first attempt was given.
        context_id = self.context_id or _named(first, self.digest)
        return (
            Place(first, self.context_id or _digest(first.encode())),
            Place(_named(first, self.digest, context_id), context_id),
        )

    def began(self, task: Record) -> bool:
        request = task.request.get("message_id"), task.request.get("digest")
        return request == (self.id, self.digest) and self.context_id in ("", task.context_id)

    def answered(self, task: Record) -> bool:
        # A reply that was recorded with no digest may have been this one.
        return any((self.id, digest) in task.replies for digest in (self.digest, ""))


def _named(*parts: str) -> str:
    return _digest(to_json(list(parts)).encode())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]

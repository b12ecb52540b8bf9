"""Files each text of a conversation under its author, which a message's role does not tell.

Summaries, notes, plans' reports and a model's tasks for other agents are nobody's word, and are
left out. The agents of one run share the collection.
"""

import html
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast, get_args

from callwright import events as ev
from callwright.messages import Message, ToolCall
from callwright.record import keys
from callwright.record.calls import CallRecord
from callwright.record.citations import cited, found_by
from callwright.record.conversation import Conversation
from callwright.record.sources.shelf import Shelf
from callwright.record.sources.texts import STRANGERS, Author, Mention, Text
from callwright.record.sources.values import Value, fold, identifiers_in
from callwright.result import Passage

# The state of a question whose answer is the result of a tool in the user's app.
FRONT_END = "front_end"

_MOST_CARRIED = 200
# Such a result is a choice or a confirmation if it is this short. A longer one may be a page.
_CHOICE_LENGTH = 100


class Sources:
    def __init__(self) -> None:
        self._texts: list[Text] = []
        self._run_id = ""
        self._instructions: set[str] = set()
        # By the id of a call, or the name of a document.
        self._named: dict[str, Text] = {}
        self._requests: dict[str, ev.ApprovalNeeded] = {}
        # Filled only when something is looked for.
        self._shelves: dict[Author, Shelf] = {}
        self._shelved = 0
        self.has_strangers = False
        # Whether a model's words stand in for texts that are no longer here, whoever wrote those.
        self.has_gaps = False
        # The whole text of each document that was attached, by its name.
        self.attachments: dict[str, str] = {}
        # What the user has typed: each prompt without its documents, and each answer.
        self.requests: list[str] = []
        # By file and page: the last run that retrieved from there, and what it found.
        self._found: dict[tuple[str, int], tuple[str, tuple[Passage, ...]]] = {}

    def copy(self) -> "Sources":
        twin = Sources()
        twin._texts, twin._named = self._texts.copy(), self._named.copy()
        twin._instructions, twin.has_strangers = self._instructions.copy(), self.has_strangers
        twin.attachments, twin.requests = self.attachments.copy(), self.requests.copy()
        twin.has_gaps, twin._found = self.has_gaps, self._found.copy()
        return twin

    def take(
        self, event: ev.Event, calls: Mapping[str, CallRecord], views: Mapping[str, Conversation]
    ) -> None:
        """`calls` and `views` are the state's, which has taken in the event."""
        match event:
            case ev.CallFinished():
                self._finished(calls[event.call_id], event, views)
            case ev.ModelAsked(aside=sent) if sent and _is_workflow(views[event.scope]):
                if event.key.startswith(keys.QUESTION):
                    self._add("code", "\n".join(message.text for message in sent))
            case ev.ModelReplied(aside=True, message=reply) if _is_workflow(views[event.scope]):
                self._add(
                    "model", "\n".join([reply.text, *(_lines(c.arguments) for c in reply.calls)])
                )
            case ev.RunStarted():
                self._started(event)
            case ev.Delegated():
                self._instructed(event.instructions)
                if event.scope.startswith(keys.CALL) and _is_workflow(views[event.parent]):
                    self._add("code", event.messages[0].text)
            case ev.HandedOver():
                self._instructed(event.instructions)
            case ev.Instructed():
                own, *quoted = ev.DOCUMENT.split(event.text)
                self._instructed(own)
                for name, body in zip(quoted[::2], quoted[1::2], strict=True):
                    self._add("stranger", body, name=html.unescape(name))
            case ev.ApprovalNeeded():
                self._requests[event.id] = event
            case ev.Decided() if request := self._requests.get(event.id):
                self._decided(request, event)
            case ev.Compacted() if event.first_task and not event.scope:
                self._prompted(event.first_task, {}, is_new=False)
                self.has_gaps = True

    def _add(self, author: Author, whole: str, **about: Any) -> None:
        self._keep(Text(author, self._run_id, whole, **about))

    def _keep(self, text: Text) -> None:
        self._texts.append(text)
        if text.author != "user":
            self._named[text.call_id or text.name] = text
        self.has_strangers |= text.author in STRANGERS

    def _instructed(self, instructions: str) -> None:
        if instructions not in self._instructions:
            self._instructions.add(instructions)
            self._add("user", instructions)

    def _started(self, event: ev.RunStarted) -> None:
        self._run_id = event.run_id
        self._instructed(event.instructions)
        calls = {call.id: call for message in event.messages for call in message.calls}
        for message in event.messages:
            self.has_gaps |= message.role == "assistant"
            if message.role == "user":
                self._prompted(message.text, event.documents)
            elif call := calls.get(message.call_id):
                author: Author = "tool" if call.id in event.trusted else "stranger"
                shown = event.previews.get(call.id, "")
                self._returned(author, call, message.text, shown, structured=False)
            for media in message.media:
                self._add("stranger", "", name=media.name)

    def _prompted(
        self, text: str, long_documents: Mapping[str, list[str]], *, is_new: bool = True
    ) -> None:
        """All that follows the first document's start is a stranger's, who could fake its end."""
        typed, *rest = ev.DOCUMENT.split(text)
        self._add("user", typed)
        self.requests += [typed] * is_new
        for name, body in zip(map(html.unescape, rest[::2]), rest[1::2], strict=True):
            whole = "\n\n".join(long_documents.get(name, ()))
            self._add("stranger", whole or body, shown=body if whole else "", name=name)
            if is_new:
                self.attachments[name] = whole or body.removesuffix("\n</file>")

    def _finished(
        self, call: CallRecord, event: ev.CallFinished, views: Mapping[str, Conversation]
    ) -> None:
        if (started := call.started) is None:
            return
        if event.name == "read_result":
            name = str(started.arguments.get("id"))
            step = views[event.scope].plan_steps.get(name)
            self._relayed(step.call_ids[0] if step and step.call_ids else name, started, event.text)
        elif started.author != "model" or call.id in views:
            # A record that does not say whose words they are gives no reason to trust them.
            author = cast(Author, started.author or "stranger")
            if call.answered and _is_from_app(*call.answered) and len(event.text) <= _CHOICE_LENGTH:
                author = "tool"
            made = ToolCall(call.id, call.name, started.arguments)
            # A script reads all of a result, and may print or respell any of it.
            shown = "" if keys.place_in_script(call.id) else event.shown
            self._returned(author, made, event.text, shown, structured=event.is_json)

    def _returned(
        self, author: Author, call: ToolCall, whole: str, shown: str, *, structured: bool
    ) -> None:
        about = call.name, call.id, call.arguments
        self._keep(Text(author, self._run_id, whole, shown, *about, structured))
        for passage in found_by(call.name, whole):
            run_id, held = self._found.get(place := (passage.file, passage.page), ("", ()))
            # The file may have changed since an earlier turn.
            held = held if run_id == self._run_id else ()
            self._found[place] = self._run_id, (*held, *[passage] * (passage not in held))

    def passages(self) -> list[Passage]:
        """Those that any agent has retrieved, in this turn or an earlier one."""
        return [passage for _, held in self._found.values() for passage in held]

    def _relayed(self, name: str, reading: ev.CallStarted, piece: str) -> None:
        """The model has read a piece of the result or document `name`."""
        if text := self._named.get(name):
            # A query can quote a value, and so have it returned.
            given = [text.arguments, reading.arguments] if text.author == "tool" else text.arguments
            self._texts.append(replace(text, whole="", shown=piece, arguments=given))

    def _decided(self, request: ev.ApprovalNeeded, event: ev.Decided) -> None:
        """A value that a person adds is their word, and so is a doubted one that they approve."""
        if _is_from_app(request, event):
            return None
        if request.question:
            self.requests.append("" if event.value is None else _lines(event.value))
            return self._add("user", self.requests[-1])
        asked = _lines(request.arguments)
        before, after = fold(asked), asked if event.value is None else _lines(event.value)
        given = [new.text for new in identifiers_in(after) if not any(new.places(before))]
        if event.verdict == "approve":
            doubted = (s.value for s in request.sources if s.doubted and s.origin != "private")
            given += [value for value in doubted if value in after or value == request.name]
        return self._add("user", "\n".join(given), call_id=request.id)

    def shelf(self, author: Author) -> Shelf:
        if not self._shelves:
            self._shelves = {each: Shelf() for each in get_args(Author)} | {"user": Shelf(math.inf)}
        while self._shelved < len(self._texts):
            text, self._shelved = self._texts[self._shelved], self._shelved + 1
            self._shelves[text.author].add(text.as_data())
        return self._shelves[author]

    def read(self, value: Value, *authors: Author) -> Iterator[Mention]:
        """Its mentions in what the model has lately read of theirs."""
        for shelf in filter(None, map(self.shelf, authors)):
            yield from (mention for mention in shelf.read(value) if not mention.is_forbidden)

    def trace(self, value: Value) -> Mention | None:
        """The mention that speaks best for it: the user's, then data, then a stranger's prose."""

        def first(mentions: Iterable[Mention], *, field: bool = False) -> Mention | None:
            fitting = (m for m in mentions if m.is_field or not field)
            return next((m for m in fitting if not m.text.echoes(value)), None)

        strangers = list(map(self.shelf, STRANGERS))
        records = (m for shelf in strangers for m in shelf.unread(value, only_structured=True))
        return (
            first(self.read(value, "user", "tool"))
            or first(self.read(value, *STRANGERS), field=True)
            or first(self.shelf("tool").unread(value))
            or first(records, field=True)
            or first(self.read(value, *STRANGERS))
            or first(m for shelf in strangers for m in shelf.unread(value))
            or first(self.read(value, "code"))
        )

    def runs_behind(self, messages: Sequence[Message]) -> set[str]:
        """The runs that are the source of an identifier or a citation in these messages."""
        if self._texts[0].run_id == self._run_id:
            return set()
        said = "\n".join(message.text for message in messages if message.role != "tool")
        traced = map(self.trace, identifiers_in(said)[:_MOST_CARRIED])
        citing = {self._found[each.file, each.page][0] for each in cited(said, self.passages())}
        return citing | {mention.text.run_id for mention in traced if mention}


def _is_from_app(request: ev.ApprovalNeeded, answer: ev.Decided) -> bool:
    return request.state == FRONT_END and isinstance(answer.value, dict)


def _is_workflow(view: Conversation) -> bool:
    """Any other strategy has offered tools before it asks a question, such as for a summary."""
    return not (view.turns or view.offered)


def _lines(value: Any) -> str:
    if isinstance(value, dict | list):
        return "\n".join(map(_lines, value.values() if isinstance(value, dict) else value))
    return str(value)

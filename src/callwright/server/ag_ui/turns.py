"""One run as AG-UI messages, and the events that keep a client's copy of them the same.

Ids follow from the record, so every server gives the same ones. They begin with the run's id, since
a call's own id can come again in a later run.
"""

from collections.abc import Iterator
from typing import Any

from ag_ui import core as ui

from callwright import events as ev
from callwright.agent import front_end
from callwright.messages import FINAL_ANSWER, Media, to_json
from callwright.record.holding import withheld

# In a run's `meta`.
KEY = "ag_ui"
MAX_RESULT_LENGTH = 500_000
# Of base64, in one message. More is shown by name.
_MAX_MEDIA = 4 * 2**20
_PARTS: dict[str, Any] = {"image": ui.ImagePart, "audio": ui.AudioPart, "video": ui.VideoPart}

# None says that something already sent has changed, so the client needs a snapshot.
Changes = Iterator[ui.BaseEvent | None]


class Turn:
    def __init__(self, start: ev.RunStarted, *, live: bool) -> None:
        """Unless it is `live`, a check may refuse the model's words, and only the answer shows."""
        self.run_id, self._live = start.run_id, live
        self.about: dict[str, Any] = start.meta.get(KEY, {})
        self.message_ids: list[str] = self.about.get("messages") or [self.id("user")]
        self.is_compacted = False
        self._prompt = ui.UserMessage(id=self.message_ids[-1], content=_prompt_of(start))
        self._front_end = front_end.offered_in(start.meta)
        # In order, by id: the pieces of a text or of reasoning, or a call.
        self._said: dict[str, list[str] | ui.ToolCall] = {}
        self._results: dict[str, ui.ToolMessage] = {}
        self._arguments: dict[str, dict[str, Any]] = {}
        # The ids of front-end calls, by those of their questions; and of the messages that answer.
        self._asked: dict[str, str] = {}
        self._answers: dict[str, str] = {}
        self._replies, self._open, self._last_reply = 0, "", ""

    def id(self, own: str) -> str:
        return f"{self.run_id}:{own}"

    def messages(self) -> Iterator[ui.Message]:
        yield self._prompt
        if names := self.about.get("left_out"):
            notice = f"Left out, as it could not be read: {', '.join(names)}."
            yield ui.AssistantMessage(id=self.id("left_out"), content=notice)
        for id_, said in self._said.items():
            if isinstance(said, ui.ToolCall):
                yield ui.AssistantMessage(id=f"{id_}:call", tool_calls=[said])
                yield from filter(None, [self._results.get(id_)])
            elif _is_reasoning(id_):
                yield ui.ReasoningMessage(id=id_, content="".join(said))
            elif said:
                yield ui.AssistantMessage(id=id_, content="".join(said))

    def take(self, event: ev.Event) -> Changes:
        match event := withheld(event):
            case ev.ApprovalNeeded() | ev.CallStarted() | ev.CallFinished():
                yield from () if event.name == FINAL_ANSWER else self._call_moved(event)
            case ev.Decided(value={"text": str(text)}) if event.id in self._asked:
                self._answers[id_ := self._asked[event.id]] = event.message_id
                yield from self._result(id_, text)
            case ev.ModelReplied():
                self._arguments |= {call.id: call.arguments for call in event.message.calls}
                if not (event.scope or event.aside):
                    yield from self._replied(event.message.reasoning, event.message.text)
            case _ if event.scope:
                pass
            case ev.TextDelta() if self._live:
                yield from self._extend(self._reply_id("text"), event.text)
            case ev.ReasoningDelta() if self._live:
                yield from self._extend(self._reply_id("reasoning"), event.text)
            case ev.Retrying() | ev.ModelAsked() | ev.RunFailed():
                yield from self._settle("", "")
            case ev.RunEnded():
                text = self._last_words(event)
                is_new = bool(text) and text.strip() != self._last_reply.strip()
                yield from self._settle("", text * is_new)
                if is_new:
                    self._replies, self._last_reply = self._replies + 1, text
            case ev.Compacted(messages=summary) if summary:
                self.is_compacted = True

    def remark(self, name: str, text: str) -> Changes:
        """Something that is true only for now, and is in no later snapshot."""
        yield from self._extend(self.id(name), text)
        yield from self.close()

    def close(self) -> Changes:
        id_, self._open = self._open, ""
        if _is_reasoning(id_):
            yield ui.ReasoningMessageEndEvent(message_id=id_)
            yield ui.ReasoningEndEvent(message_id=id_)
        elif id_:
            yield ui.TextMessageEndEvent(message_id=id_)

    def _reply_id(self, kind: str) -> str:
        return self.id(f"{self._replies}/{kind}")

    def _last_words(self, end: ev.RunEnded) -> str:
        if end.status == "paused":
            return ""
        if end.reason == "cancelled":  # Its text is a part of a reply, which nothing has checked.
            return end.text * self._live
        return end.text or (end.reason and f"The run stopped early ({end.reason}).")

    def _replied(self, reasoning: str, text: str) -> Changes:
        if self._live:
            yield from self._settle(reasoning, text)
            self._last_reply = text
        self._replies += 1

    def _settle(self, reasoning: str, text: str) -> Changes:
        """The reply in progress is over, and this is what stands of it."""
        has_changed = False
        for kind, whole in (("reasoning", reasoning), ("text", text)):
            pieces = self._said.get(id_ := self._reply_id(kind), [])
            assert isinstance(pieces, list)
            if whole.startswith(sent := "".join(pieces)):
                yield from self._extend(id_, whole[len(sent) :])
            elif whole.strip() != sent.strip():
                # Reasoning stays, emptied: a client keeps its own if a snapshot has none.
                pieces[:], has_changed = [whole] * bool(whole), True
        yield from self.close()
        yield from [None] * has_changed

    def _extend(self, id_: str, text: str) -> Changes:
        if not text:
            return
        thinks = _is_reasoning(id_)
        if self._open != id_:
            yield from self.close()
            self._open = id_
            if thinks:
                yield ui.ReasoningStartEvent(message_id=id_)
                yield ui.ReasoningMessageStartEvent(message_id=id_)
            else:
                yield ui.TextMessageStartEvent(message_id=id_, role="assistant")
        pieces = self._said.setdefault(id_, [])
        assert isinstance(pieces, list)
        pieces.append(text)
        content = ui.ReasoningMessageContentEvent if thinks else ui.TextMessageContentEvent
        yield content(message_id=id_, delta=text)

    def _call_moved(self, event: ev.ApprovalNeeded | ev.CallStarted | ev.CallFinished) -> Changes:
        id_, is_due = self.id(event.call_id), isinstance(event, ev.CallFinished)
        if isinstance(event, ev.ApprovalNeeded) and event.midway:
            if is_due := front_end.is_for_front_end(event):
                self._asked[event.id] = id_
        elif not isinstance(event, ev.CallFinished):
            self._arguments[event.call_id] = event.arguments
        # A client runs any call to its own tools that it sees, so one that may be refused waits.
        if is_due or event.name not in self._front_end:
            yield from self._call(id_, event.name, to_json(self._arguments.get(event.call_id, {})))
        if isinstance(event, ev.CallFinished):
            yield from self._result(id_, event.text, event.outcome if event.is_error else None)

    def _call(self, id_: str, name: str, arguments: str) -> Changes:
        """In a message of its own, since CopilotKit looks for calls only in new messages."""
        known, function = self._said.get(id_), ui.FunctionCall(name=name, arguments=arguments)
        self._said[id_] = call = ui.ToolCall(id=id_, function=function)
        if known is None:
            parent = f"{id_}:call"
            yield ui.ToolCallStartEvent(
                tool_call_id=id_, tool_call_name=name, parent_message_id=parent
            )
            yield ui.ToolCallArgsEvent(tool_call_id=id_, delta=arguments)
            yield ui.ToolCallEndEvent(tool_call_id=id_)
        elif known != call:  # A person edited it.
            yield None

    def _result(self, id_: str, text: str, failure: str | None = None) -> Changes:
        if len(text) > MAX_RESULT_LENGTH:
            text = f"{text[:MAX_RESULT_LENGTH]}\n[The rest is left out.]"
        metadata = {"outcome": failure} if failure else None
        known, own_id = self._results.get(id_), self._answers.get(id_) or f"{id_}:result"
        about: dict[str, Any] = {"tool_call_id": id_, "content": text, "metadata": metadata}
        self._results[id_] = result = ui.ToolMessage(id=own_id, **about)
        if result != known:
            yield None if known else ui.ToolCallResultEvent(message_id=own_id, **about)


def _is_reasoning(id_: str) -> bool:
    return id_.endswith("/reasoning")


def _prompt_of(start: ev.RunStarted) -> str | list[ui.ContentPart]:
    (text, names), media = start.as_sent(), start.task.media
    if sum(len(item.data) for item in media) > _MAX_MEDIA:
        names, media = [*names, *(item.name or item.kind for item in media)], ()
    text = "\n".join(filter(None, [text, *(f"[{name}]" for name in names)]))
    return [ui.TextPart(text=text), *map(_part, media)] if media else text


def _part(media: Media) -> Any:
    source: ui.PartSource = ui.DataSource(value=media.data, mime_type=media.mime)
    if media.url:
        source = ui.UrlSource(value=media.url, mime_type=media.mime)
    return _PARTS.get(media.kind, ui.DocumentPart)(source=source)

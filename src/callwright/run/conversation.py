"""One agent's conversation as the model sees it: a fold over events, with no I/O.

A turn's results join the view together, in call order, so the view never holds a call without
its result except at its very end.
"""

import json
from collections import Counter
from dataclasses import replace
from typing import Any

from callwright import events as ev
from callwright.errors import CallwrightError
from callwright.messages import INTERRUPTED, NOT_RUN, Message, ToolCall, Usage, to_json

_EFFECT_LENGTH = 160
HIDDEN = '[Hidden to save space. read_result(id="{}") shows it.]'

_canonical = json.JSONEncoder(ensure_ascii=False, sort_keys=True, separators=(",", ":")).encode


def signature(name: str, arguments: dict[str, Any]) -> str:
    return f"{name}({_canonical(arguments)})"


class Conversation:
    def __init__(self) -> None:
        # What carries over from run to run.
        self.messages: list[Message] = []
        self.results: dict[str, ev.CallFinished] = {}
        self.plan_steps: dict[str, ev.PlanProgress] = {}
        self.documents: dict[str, list[str]] = {}
        self._effects: dict[str, int] = {}
        self._acted: list[tuple[ev.CallStarted, ev.Outcome]] = []
        self.first_task = ""
        self.held_back = False
        self.has_media = False
        self.tokens = 0
        self.open: dict[str, ToolCall] = {}
        self.begun: set[str] = set()
        self._verified = 0
        self._ids: set[str] = set()
        self.begin("", (), "")

    def begin(
        self,
        instructions: str,
        prompt: tuple[Message, ...],
        parent: str,
        previews: dict[str, str] | None = None,
    ) -> None:
        self._close_round()
        self.instructions = instructions
        self.parent = parent
        self.task = next((m for m in reversed(prompt) if m.role == "user"), Message("user"))
        self.first_task = self.first_task or next((m.text for m in prompt if m.role == "user"), "")
        # This run's messages, with results whole.
        self.record: list[Message] = []
        self.offered: list[str] = []
        self.specs: dict[str, dict[str, Any]] = {}
        self.usage = Usage()
        self.turns = 0
        self.latest: ev.CallFinished | None = None
        self.stopping = ""
        self.began = 0.0
        # Real tokens for each estimated one, from the provider's last count.
        self.scale = 1.0
        # Consecutive rounds that taught nothing, held no usable call, or were empty.
        self.stale = self.invalid = self.empty = 0
        self.stumbles = 0
        self._seen: set[int] = set()
        for message in prompt:
            if id_ := message.call_id:  # A result that was passed back can be read like any other.
                outcome: ev.Outcome = "error" if message.is_error else "ok"
                self.results[id_] = ev.CallFinished(id_, "", outcome, message.text)
            shown = previews and previews.get(id_)
            self._add(replace(message, text=shown) if shown else message, message)

    def _add(self, message: Message, whole: Message | None = None) -> None:
        self.messages.append(message)
        self.record.append(whole or message)
        self.tokens += message.tokens
        self.has_media |= bool(message.media)

    def replied(self, event: ev.ModelReplied) -> None:
        message = event.message
        self.turns += 1
        if message.text or message.calls:
            self._add(message)
            self.open = {call.id: call for call in message.calls}
            self.empty = 0
        else:
            self.empty += 1
            self.stumbles += 1

    def answered(self, text: str) -> None:
        """A workflow's answer comes from no turn, but the next run should know of it."""
        if not self.turns:
            self._add(Message("assistant", text))

    def noted(self, event: ev.Noted) -> None:
        self._add(Message("user", event.text))
        if event.lesson:
            self.stumbles += 1
            self.stale = 0
            self._seen.clear()

    def finished(self, event: ev.CallFinished, started: ev.CallStarted | None) -> None:
        self.results[event.call_id] = self.latest = event
        self.held_back |= 'read_result(id="' in (event.shown or event.text)
        if started and not started.repeatable and event.outcome in ("ok", "unknown"):
            self._acted.append((started, event.outcome))
        if event.call_id in self.open and all(id_ in self.results for id_ in self.open):
            self._judge_round()
            self._close_round()

    def effects(self) -> dict[str, int]:
        """A line for each side effect so far, with how often it took place."""
        counts = Counter(self._effects)
        for started, outcome in self._acted:
            doubt = " (outcome unknown)" if outcome == "unknown" else ""
            counts[f"{started.name}({to_json(started.arguments)[:_EFFECT_LENGTH]}){doubt}"] += 1
        return dict(counts)

    def _judge_round(self) -> None:
        results = [self.results[id_] for id_ in self.open]
        lessons = {
            hash(
                (signature(call.name, call.arguments), result.text, *(m.data for m in result.media))
            )
            for call, result in zip(self.open.values(), results, strict=True)
        }
        self.stale = self.stale + 1 if lessons <= self._seen else 0
        self._seen |= lessons
        self.invalid = self.invalid + 1 if all(r.outcome == "invalid" for r in results) else 0
        self.stumbles += bool(self.invalid or self.stale)

    def _close_round(self) -> None:
        for shown, whole in self._open_results():
            self._add(shown, whole)
        self.open = {}

    def _open_results(self) -> list[tuple[Message, Message]]:
        pairs = []
        for id_ in self.open:
            if result := self.results.get(id_):
                silent = not result.text.strip() or (result.is_json and result.text == "null")
                text = "(no output)" if silent else result.text
                whole = Message("tool", text, result.media, call_id=id_, is_error=result.is_error)
                pairs.append((replace(whole, text=result.shown) if result.shown else whole, whole))
            else:
                text = INTERRUPTED if id_ in self.begun else NOT_RUN
                missing = Message("tool", text, call_id=id_, is_error=True)
                pairs.append((missing, missing))
        return pairs

    def closed_record(self) -> list[Message]:
        """This run's messages, with an answer for each call that is still open."""
        return self.record + [whole for _, whole in self._open_results()]

    def compacted(self, event: ev.Compacted) -> None:
        if event.messages:
            self.messages = list(event.messages)
            self.first_task, self._effects, self._acted = event.first_task, event.effects, []
        else:
            cut = max(0, len(self.messages) - event.keep)
            self.messages[:cut] = map(masked, self.messages[:cut])
            self.held_back = True
        self.tokens = sum(message.tokens for message in self.messages)
        self.has_media = any(message.media for message in self.messages)
        self._verified = 0
        self._ids.clear()
        self._seen.clear()

    def verify(self) -> None:
        """Before every request: each call has exactly one result, its own id, and an object for
        arguments. What passed once is not looked at again."""
        expected: list[str] = []
        for message in self.messages[self._verified :]:
            if message.role == "tool":
                sound = bool(expected) and expected.pop() == message.call_id
            else:
                sound = not expected and all(type(c.arguments) is dict for c in message.calls)
                expected = [call.id for call in reversed(message.calls)]
                known = len(self._ids)
                self._ids.update(expected)
                sound &= len(self._ids) == known + len(expected)
            if not sound:
                raise CallwrightError("The history's calls and results do not pair up.")
        if expected:
            raise CallwrightError("The strategy must run a reply's calls before the next turn.")
        self._verified = len(self.messages)


def masked(message: Message) -> Message:
    """Always a copy for a result: the encoding of a whole turn is cached on its last one."""
    if message.role != "tool":
        return message
    hidden = HIDDEN.format(message.call_id)
    worthwhile = message.media or len(message.text) > 2 * len(hidden)
    return replace(message, text=hidden, media=()) if worthwhile else replace(message)

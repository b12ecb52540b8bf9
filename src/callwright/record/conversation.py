"""One agent's conversation as the model sees it: a fold over events, with no I/O.

A turn's results join the view together, in call order, so the view never holds a call without
its result except at its very end.
"""

from collections import Counter
from collections.abc import Container, Mapping
from copy import copy
from dataclasses import replace
from typing import Any

from callwright import events as ev
from callwright.errors import CallwrightError
from callwright.messages import (
    WHOLE_FIRST_TASK,
    Message,
    ToolCall,
    Usage,
    edit_note,
    hidden,
    to_json,
)
from callwright.record.earlier import EarlierRun, to_carry
from callwright.record.keys import signature

_EFFECT_LENGTH = 160
# Of base64 in the view. Providers refuse requests from about 20 MB.
MAX_MEDIA_BYTES = 12 * 2**20
STOP_NOTE = (
    "The run must stop now ({}), and no more tools can be called. Answer with what you have, and "
    "say plainly what is not done."
)


class Conversation:
    """One agent's conversation as its model sees it. A capability reads it as `run.view`."""

    def __init__(self) -> None:
        # What carries over from run to run.
        self.messages: list[Message] = []
        self.results: dict[str, ev.CallFinished] = {}
        self.plan_steps: dict[str, ev.PlanProgress] = {}
        self.documents: dict[str, list[str]] = {}
        self._effects: dict[str, int] = {}
        self._acted: list[tuple[ev.CallStarted, ev.Outcome]] = []
        self.first_task = ""
        # The name of the one that has the conversation.
        self.agent = ""
        self.earlier: list[EarlierRun] = []
        self.last_offered: list[str] = []
        # The texts of the notes that a hand-over takes out.
        self._private: set[str] = set()
        self.held_back = False
        self.has_media = False
        self.tokens = self.media_bytes = 0
        # Characters in `results` and `documents`.
        self.kept = 0
        self.open: dict[str, ToolCall] = {}
        self._verified = 0
        self._ids: set[str] = set()
        self.begin("", (), "")

    def copy(self) -> "Conversation":
        """One that can go on without changing this. Messages and events are shared."""
        twin = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, list | dict | set):
                setattr(twin, name, value.copy())
        return twin

    def begin(
        self,
        instructions: str,
        prompt: tuple[Message, ...],
        parent: str,
        previews: dict[str, str] | None = None,
    ) -> None:
        self.instructions = instructions
        self.instructed = False
        self.parent = parent
        self.task = next((m for m in reversed(prompt) if m.role == "user"), Message("user"))
        self.first_task = self.first_task or next((m.text for m in prompt if m.role == "user"), "")
        # This run's messages, with results whole.
        self.record: list[Message] = []
        self.offered: list[str] = []
        # Those of them that only a script can see.
        self.functions: list[str] = []
        self.specs: dict[str, dict[str, Any]] = {}
        self.usage = Usage()
        # A reply that came without its cost leaves no total, but the others still count.
        self.known_cost = 0.0
        # The most that one request has taken, of each kind.
        self.dearest = Usage()
        self._answered = False
        # Whether the model has been told how to have a repeated call made after all.
        self.may_insist = False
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
        self._shed_media(self.task if self.task in prompt else None)

    def hand_over(self, event: ev.HandedOver) -> None:
        """The messages and the usage stay. The rest is as at an agent's start."""
        self.agent, self.instructions, self.instructed = event.agent, event.instructions, False
        self.offered, self.last_offered, self.specs, self.turns = [], [], {}, 0
        if self._private:
            self._take_back(self._private)
            self._private = set()

    def instruct(self, more: str) -> None:
        self.instructions = "\n\n".join(filter(None, [self.instructions, more]))
        self.instructed = True

    def _add(self, message: Message, whole: Message | None = None) -> None:
        self.messages.append(message)
        self.record.append(whole or message)
        self.tokens += message.tokens
        if message.media:
            self.has_media = True
            self.media_bytes += _weight(message)

    def _shed_media(self, latest: Message | None) -> None:
        """The oldest give way. The task's stay, and so do those from `latest` on."""
        if self.media_bytes <= MAX_MEDIA_BYTES:
            return
        excess, shed = self.media_bytes - MAX_MEDIA_BYTES, False
        for at, message in enumerate(self.messages):
            if message is latest:
                break
            if excess > 0 and _weight(message) and message is not self.task:
                excess -= _weight(message)
                gone = (f"[{m.kind} {m.name}, left out to save space]" for m in message.media)
                text = "\n".join(filter(None, [message.text, *gone]))
                self.messages[at], shed = replace(message, text=text, media=()), True
            elif shed and message.role == "tool":
                self.messages[at] = replace(message)  # For the reason that `hidden` gives.
            else:
                shed = False
        self._recount()

    def _recount(self) -> None:
        self.tokens = sum(message.tokens for message in self.messages)
        self.has_media = any(message.media for message in self.messages)
        self.media_bytes = sum(map(_weight, self.messages))

    def count(self, usage: Usage) -> None:
        self.usage += usage
        self.known_cost += usage.cost or 0
        most = self.dearest
        most.input_tokens = max(most.input_tokens, usage.input_tokens)
        most.output_tokens = max(most.output_tokens, usage.output_tokens)
        most.cost = max(most.cost or 0, usage.cost or 0)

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

    def answered(self, text: str, *, cut_short: bool) -> None:
        """A workflow's answer, or part of a reply, is in no turn, but the next run needs it."""
        if (cut_short or not self.turns) and not self._answered:
            self._answered = True
            self._add(Message("assistant", text))

    def tell(self, text: str) -> None:
        """Something that the model should know, and that no run said to it."""
        self._add(Message("user", text))

    def noted(self, event: ev.Noted) -> None:
        self._add(Message("user", event.text))
        if event.private:  # Passed back, it would count as the user's own words.
            self.record.pop()
            self._private.add(event.text)
        if event.lesson:
            self.stumbles += 1
            self.stale = 0
            self._seen.clear()

    def finished(self, event: ev.CallFinished, started: ev.CallStarted | None) -> None:
        self.results[event.call_id] = self.latest = event
        self.kept += len(event.text) + sum(len(media.data) for media in event.media)
        self.may_insist |= bool(event.repeats) and 'call_again(id="' in event.shown
        self.held_back |= 'read_result(id="' in (event.shown or event.text)
        self.note_effect(started, event)
        if event.call_id in self.open and all(id_ in self.results for id_ in self.open):
            self._judge_round()
            self._close_round({})

    def note_effect(self, started: ev.CallStarted | None, event: ev.CallFinished) -> None:
        if started and not started.repeatable and event.outcome in ("ok", "unknown"):
            self._acted.append((started, event.outcome))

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

    def _close_round(self, standing: Mapping[str, str]) -> None:
        results = self._open_results(standing)
        for shown, whole in results:
            self._add(shown, whole)
        self.open = {}
        self._shed_media(results[0][0] if results else None)

    def _open_results(self, standing: Mapping[str, str]) -> list[tuple[Message, Message]]:
        """Each as it is shown, and whole."""
        pairs = []
        for id_ in self.open:
            if result := self.results.get(id_):
                silent = not result.text.strip() or (result.is_json and result.text == "null")
                text = edit_note(result.shown) + ("(no output)" if silent else result.text)
                whole = Message("tool", text, result.media, call_id=id_, is_error=result.is_error)
                pairs.append((replace(whole, text=result.shown) if result.shown else whole, whole))
            else:
                missing = Message("tool", standing[id_], call_id=id_, is_error=True)
                pairs.append((missing, missing))
        return pairs

    def closed_record(self, standing: Mapping[str, str]) -> list[Message]:
        """This run's messages, fit to be passed back. `standing` answers the calls still open."""
        note = STOP_NOTE.format(self.stopping)
        said = [message for message in self.record if message.text != note]
        return said + [whole for _, whole in self._open_results(standing)]

    def end_run(self, standing: Mapping[str, str]) -> None:
        """Leave the view as a later run should find it."""
        if self.open:
            self._close_round(standing)
        if self.stopping:
            self._take_back([STOP_NOTE.format(self.stopping)])
            self.stopping = ""

    def _take_back(self, notes: Container[str]) -> None:
        self.messages = [m for m in self.messages if m.role != "user" or m.text not in notes]
        self._start_over()

    def condensed(
        self, messages: tuple[Message, ...], effects: dict[str, int], behind: Container[str]
    ) -> ev.Compacted:
        """The event that puts `messages`, of which the first is a summary, in place of the view."""
        kept, carried = len(messages) - 1, to_carry(self.earlier, messages, behind)
        return ev.Compacted(self.tokens, kept, messages, self.first_task, effects, carried)

    def compacted(self, event: ev.Compacted) -> None:
        if event.messages:
            self.messages = list(event.messages)
            self.first_task, self._effects, self._acted = event.first_task, event.effects, []
            self._private = set()  # As in a fold that begins here.
            self.held_back |= WHOLE_FIRST_TASK in event.messages[0].text
        else:
            cut = max(0, len(self.messages) - event.keep)
            self.messages[:cut] = map(hidden, self.messages[:cut])
            self.held_back = True
        self._seen.clear()
        self._start_over()

    def _start_over(self) -> None:
        self._recount()
        self._verified = 0
        self._ids.clear()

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


def _weight(message: Message) -> int:
    return sum(len(media.data) for media in message.media)

"""A run is an append-only list of these. Streams, the journal, traces and the page all read them.

Their names and fields are the stored format: add to them, with defaults, and never change them.
"""

import html
import json
import re
from dataclasses import MISSING, dataclass, field, fields
from functools import cache
from typing import Any, Literal

from callwright.messages import Media, Message, ToolCall, Usage, to_json
from callwright.redaction import redact, redact_values
from callwright.result import Pending, PendingKind, Result, Source

# Where a document begins, in a record that does not list them.
DOCUMENT = re.compile(r'(?:^|\n\n)<file name="([^"\n]*)">\n')


@dataclass(slots=True, kw_only=True)
class Event:
    """One thing that happened in a run."""

    # Its place in the run, from 1. Deltas and progress are streamed but not recorded, and have 0.
    seq: int = 0
    time: float = 0.0
    # Empty for the agent itself; for an agent used as a tool, the id of the call to it.
    scope: str = ""
    # A key was masked in it or just before it, so from here on a mask may stand for a real value.
    masked: bool = False
    # It may hold an answer that `before_answer` has not passed, so watchers get `withheld(event)`.
    held: bool = False
    # Written while no process was at work on the run, so the time before it was not work.
    idle: bool = False

    @property
    def type(self) -> str:
        """The name of its class."""
        return type(self).__name__


@dataclass(slots=True)
class RunStarted(Event):
    """A run's first event, with its prompt and instructions."""

    run_id: str
    agent: str
    instructions: str
    messages: tuple[Message, ...]
    conversation: str = ""
    owner: str = ""
    # The pages of each attached document that is too long to send whole.
    documents: dict[str, list[str]] = field(default_factory=dict)
    # For whoever started the run, such as the command line's flags. The model never sees it.
    meta: dict[str, Any] = field(default_factory=dict)
    # The part of `instructions` that came with the prompt, and not from the agent.
    system: str = ""
    # What the model sees in place of each large result among `messages`.
    previews: dict[str, str] = field(default_factory=dict)
    # Here and below: a digest of each value in `context=`, by its type's name.
    context: dict[str, str] = field(default_factory=dict)
    # The names of the documents whose text follows the prompt's own; None if that was not recorded.
    attached: list[str] | None = None
    # With documents: the prompt's own text.
    typed: str = ""
    # The ids of the results among `messages` that are from tools which the agent trusts.
    trusted: list[str] = field(default_factory=list)
    # The application's own. The model never sees it.
    metadata: dict[str, Any] = field(default_factory=dict)
    # The agent that takes this turn, if an earlier one left the conversation with another.
    speaker: str = ""

    @property
    def task(self) -> Message:
        """The user's last message."""
        return next((m for m in reversed(self.messages) if m.role == "user"), Message("user"))

    def as_sent(self) -> tuple[str, list[str]]:
        """The prompt's own text, and the names of its documents."""
        if self.attached is not None:
            return self.typed if self.attached else self.task.text, self.attached
        text, *rest = DOCUMENT.split(self.task.text)
        if rest and self.task.text.endswith("\n</file>"):
            return text, list(map(html.unescape, rest[::2]))
        return self.task.text, []


@dataclass(slots=True)
class RunResumed(Event):
    """A paused or interrupted run goes on."""

    run_id: str
    context: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class Delegated(Event):
    """An agent used as a tool begins. `parent` is the scope that called it."""

    agent: str
    instructions: str
    messages: tuple[Message, ...]
    parent: str = ""


@dataclass(slots=True)
class HandedOver(Event):
    """From here on the conversation is another agent's, because of the call `call_id`."""

    call_id: str
    agent: str
    instructions: str


@dataclass(slots=True)
class Instructed(Event):
    """What the agent's capabilities add to its instructions."""

    text: str


@dataclass(slots=True)
class ToolsOffered(Event):
    """The tools on offer from here on. `specs` holds those not given earlier in this scope."""

    names: list[str]
    specs: list[dict[str, Any]]
    # Whether the conversation's next run starts from them. Some stored runs chose afresh.
    lasting: bool = False
    # Those that are sent only as functions, in the description of `run_code`.
    functions: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Routed(Event):
    """A `Router` chose a model."""

    model: str
    reason: str


@dataclass(slots=True)
class ModelAsked(Event):
    """A request. It holds the conversation, unless it is an aside with messages of its own."""

    key: str
    model: str
    provider: str = ""
    tool_choice: str = "auto"
    aside: tuple[Message, ...] = ()
    # Whether the tools on offer go with those messages.
    with_tools: bool = False
    # The strategy's own `tool_choice`, if a capability changed it.
    chosen: str = ""


@dataclass(slots=True)
class TextDelta(Event):
    """The next piece of a reply's text."""

    text: str


@dataclass(slots=True)
class ReasoningDelta(Event):
    """The next piece of the model's reasoning."""

    text: str


@dataclass(slots=True)
class OutputDelta(Event):
    """The typed answer so far, as JSON data. Each replaces the last; only a run's last is valid."""

    partial: Any


@dataclass(slots=True)
class Retrying(Event):
    """A request will be made again. Discard the deltas shown since the last ModelAsked."""

    key: str
    model: str
    error: str
    wait: float = 0.0


@dataclass(slots=True)
class ModelReplied(Event):
    """An `aside` is counted but does not join the conversation."""

    key: str
    model: str
    message: Message
    usage: Usage
    seconds: float
    truncated: bool = False
    aside: bool = False


@dataclass(slots=True)
class Repaired(Event):
    """A call was mended before it was made. `repairs` says how."""

    call_id: str
    repairs: list[str]


@dataclass(slots=True)
class ApprovalNeeded(Event):
    """A person must decide. If `outcome_unknown`, the call began once and may have taken effect."""

    id: str
    call_id: str
    name: str
    arguments: dict[str, Any]
    outcome_unknown: bool = False
    # By path: a digest of each file that it touches. It is asked again if one changes, other than
    # by the earlier calls in `after`.
    contents: dict[str, str] = field(default_factory=dict)
    after: list[str] = field(default_factory=list)
    # What the person should know besides, such as why they are asked again.
    note: str = ""
    sources: tuple[Source, ...] = ()
    # Whether the person's answer is to be the call's result.
    question: bool = False
    # Here and in CallStarted: as in Pending.
    approvers: list[str] | None = None
    expires: float | None = None
    # Whether the question is from a tool that has begun, and runs again with the answer and
    # `state`. `arguments` are then the question's, as `ask_user` takes them.
    midway: bool = False
    state: Any = None

    @property
    def kind(self) -> PendingKind:
        """What the person is asked for, as in `Pending.kind`."""
        if self.outcome_unknown:
            return "outcome_unknown"
        return "question" if self.question else "approval"

    def pending(self, note: str = "", run_id: str = "", owner: str = "") -> Pending:
        """The call as `Result.pending` lists it."""
        call = self.id, self.name, self.arguments, self.outcome_unknown
        approvers = None if self.approvers is None else tuple(self.approvers)
        return Pending(*call, note, self.sources, self.kind, approvers, self.expires, run_id, owner)


@dataclass(slots=True)
class Decided(Event):
    """`value` is the edited arguments, the reason for a denial, or the result supplied."""

    id: str
    verdict: Literal["approve", "deny", "result"]
    value: Any = None
    # The id of the message that carried it, so that a resent "yes" cannot answer a later question.
    message_id: str = ""
    # Of that message's content, since a caller may use the id again for another.
    message_digest: str = ""
    # Who decided, and as what. Empty if the program did.
    by: str = ""
    roles: list[str] = field(default_factory=list)


@dataclass(slots=True)
class CallStarted(Event):
    """A tool begins to run."""

    call_id: str
    name: str
    arguments: dict[str, Any]
    repeatable: bool = False
    # Whose words its result will be: see `Tool.author`. Empty in records of 0.1.0.
    author: str = ""
    approvers: list[str] | None = None


@dataclass(slots=True)
class ToolProgress(Event):
    """What a tool said with `ToolContext.progress`."""

    call_id: str
    text: str


# ok, error: the tool returned or raised.     unknown: it began, and may have taken effect.
# invalid, denied, skipped: it never ran.     reused: answered from an identical, earlier call.
Outcome = Literal["ok", "error", "unknown", "invalid", "denied", "skipped", "reused"]


@dataclass(slots=True)
class CallFinished(Event):
    """`text` is the whole result. `shown` is what the model sees instead, if that differs."""

    call_id: str
    name: str
    outcome: Outcome
    text: str
    is_json: bool = False
    shown: str = ""
    media: tuple[Media, ...] = ()
    files: list[str] = field(default_factory=list)
    seconds: float = 0.0
    # The id of the earlier call whose result this is, if it was answered from the record.
    repeats: str = ""
    # By path: a digest of each file that it wrote, as the call left it.
    contents: dict[str, str] = field(default_factory=dict)
    # Its workflow had stopped waiting for it, as `asyncio.wait_for` does.
    abandoned: bool = False

    @property
    def is_error(self) -> bool:
        """Whether the model gets an error in place of a result."""
        return self.outcome not in ("ok", "reused")

    @property
    def value(self) -> Any:
        """The result as JSON data, or as text if it was not JSON."""
        return json.loads(self.text) if self.is_json else self.text


@dataclass(slots=True)
class Noted(Event):
    """Something that the run tells the model. A `lesson` opens a new attempt. A `private` one is
    for this agent alone, so neither a hand-over nor `Result.messages` passes it on."""

    key: str
    text: str
    lesson: bool = False
    private: bool = False


@dataclass(slots=True)
class Remembered(Event):
    """A value that a resumed run must find unchanged, such as a checker's verdict."""

    key: str
    value: Any


@dataclass(slots=True)
class PlanMade(Event):
    """The steps of the plan that the call `call_id` made."""

    call_id: str
    steps: list[dict[str, Any]]


@dataclass(slots=True)
class PlanProgress(Event):
    """`call_id` names the plan, and `call_ids` the calls that the step made."""

    call_id: str
    step: str
    status: Literal["running", "done", "failed", "skipped"]
    call_ids: list[str] = field(default_factory=list)
    repeats: bool = False


@dataclass(slots=True)
class ScriptMade(Event):
    """The script of the call `call_id` passed its checks. Its calls' ids begin with `prefix`."""

    call_id: str
    prefix: str
    functions: list[str]
    # Each place that calls a tool, with the arguments that are written out there.
    steps: list[dict[str, Any]]


@dataclass(slots=True)
class Compacted(Event):
    """The model's view shrinks: results before the last `keep` messages are hidden or, with a
    summary, `messages` replaces the whole view."""

    tokens: int
    keep: int
    messages: tuple[Message, ...] = ()
    first_task: str = ""
    effects: dict[str, int] = field(default_factory=dict)
    # With a summary: the earlier runs that must still be read, each with the last seq that it
    # took in. None means all of them.
    carried: dict[str, int] | None = None


@dataclass(slots=True)
class Stopping(Event):
    """The run is about to stop early, as at a limit."""

    reason: str


@dataclass(slots=True)
class RunFailed(Event):
    """The run raised `error`. It can be resumed."""

    error: str
    message: str
    context: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class RunEnded(Event):
    """The run is done, paused or stopped."""

    status: Literal["done", "paused", "stopped"]
    reason: str = ""
    text: str = ""
    # Whether `text` is the JSON of a structured output.
    is_json: bool = False
    context: dict[str, str] = field(default_factory=dict)
    # The files that the run made, and that were no longer there.
    gone: list[str] = field(default_factory=list)
    # Set on the last event of a stream, and never stored.
    result: Result = field(default=None, init=False, repr=False, compare=False)  # type: ignore[assignment]


# Deltas from before one of these belong to a reply that is over.
REPLY_BOUNDARIES = (ModelAsked, ModelReplied, Retrying, RunResumed, RunEnded, RunFailed)

_TYPES: dict[str, type[Event]] = {
    name: kind
    for name, kind in list(globals().items())
    if isinstance(kind, type) and issubclass(kind, Event)
}
_NESTED: dict[str, type] = {
    "message": Message,
    "messages": Message,
    "aside": Message,
    "usage": Usage,
    "media": Media,
    "calls": ToolCall,
    "sources": Source,
}
_PARTS = (Message, Media, ToolCall, Usage, Source)
# These hold the record together, so they are not masked even if a password is part of one.
_STRUCTURE = {
    *("type", "scope", "run_id", "agent", "speaker", "conversation", "owner", "parent", "key"),
    *("carried", "by", "roles", "approvers"),
    *("id", "call_id", "call_ids", "repeats", "name", "names", "tool", "step", "after"),
    *("role", "mime", "data", "outcome", "verdict", "status", "tool_choice", "contents"),
    *("author", "trusted", "origin", "prefix", "functions"),
}


class UnknownEvent(ValueError):
    """An event of a kind that a later release added."""

    def __init__(self, kind: str) -> None:
        super().__init__(
            f"holds an event of the kind {kind[:80]!r}, which this Callwright does not know. "
            "Upgrade Callwright; nothing was changed."
        )


def to_dict(event: Event) -> dict[str, Any]:
    """Plain JSON data. Fields that have their default value are left out."""
    return {"type": event.type, **_flatten(event)}


def from_dict(data: dict[str, Any]) -> Event:
    """The event that `to_dict` gave this data for."""
    if isinstance(data["type"], str) and data["type"] not in _TYPES:
        raise UnknownEvent(data["type"])
    event: Event = _build(_TYPES[data["type"]], data)
    return event


def dumps(event: Event) -> str:
    """One line of JSON, with known keys masked."""
    data = to_dict(event)
    line = to_json(data)
    if redact(line) != line and (safe := _masked(data)) != data:
        line = to_json(safe | {"masked": True})
    # Half a surrogate pair, as in a file name that is not UTF-8, becomes its JSON escape.
    return line if line.isascii() else line.encode(errors="backslashreplace").decode()


def loads(line: str) -> Event:
    """The event that `dumps` gave this line for."""
    return from_dict(json.loads(line))


def _masked(data: dict[str, Any]) -> dict[str, Any]:
    def mask(name: str, value: Any) -> Any:
        if name in _STRUCTURE:
            return value
        if name in _NESTED or name in ("specs", "steps"):
            if isinstance(value, list):
                return list(map(_masked, value))
            if isinstance(value, dict):
                return _masked(value)
        return redact_values(value)

    return {name: mask(name, value) for name, value in data.items()}


@cache
def _defaults(kind: type) -> dict[str, Any]:
    return {
        f.name: f.default if f.default_factory is MISSING else f.default_factory()
        for f in fields(kind)
        if f.init
    }


def _flatten(item: Any) -> dict[str, Any]:
    data = {}
    for name, default in _defaults(type(item)).items():  # type: ignore[arg-type]
        value = getattr(item, name)
        if value != default:
            if isinstance(value, _PARTS):
                value = _flatten(value)
            elif type(value) is tuple and name in _NESTED:
                value = [_flatten(part) for part in value]
            data[name] = value
    return data


def _build(kind: type, data: dict[str, Any]) -> Any:
    values = {name: data[name] for name in _defaults(kind) if name in data}
    for name in _NESTED.keys() & values.keys():
        value = values[name]
        if isinstance(value, dict):
            values[name] = _build(_NESTED[name], value)
        elif isinstance(value, list):
            values[name] = tuple(_build(_NESTED[name], part) for part in value)
    return kind(**values)

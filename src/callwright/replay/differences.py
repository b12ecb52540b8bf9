"""Where two records of one run first part ways. No I/O.

Each record is boiled down to the things that code chose, each under a name that does not depend
on timing. So retries, resumes and the order in which parallel calls ended make no difference.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from callwright import events as ev
from callwright.messages import INTERRUPTED, NOT_RUN, UNANSWERED
from callwright.record.keys import QUESTION, REVIEW, VALUE

_SHOWN = 200
_CLOSINGS = (INTERRUPTED, NOT_RUN, UNANSWERED)
# Code does not choose when these are offered: the server's window and other runs have a say.
_CIRCUMSTANTIAL = ("read_result", "call_again", "withdraw_call")
_json = json.JSONEncoder(ensure_ascii=False, sort_keys=True).encode


@dataclass(frozen=True, slots=True)
class _Fact:
    seq: int
    what: str
    details: dict[str, Any]

    def __str__(self) -> str:
        return f"{self.what} {_excerpt(_json(self.details), 0)}"


def is_question(key: str) -> bool:
    return key.startswith(QUESTION)


def is_closing(event: ev.Event) -> bool:
    """Whether it only closes a call that never got a result."""
    return isinstance(event, ev.CallFinished) and event.text in _CLOSINGS


def first_difference(recorded: Sequence[ev.Event], today: Sequence[ev.Event]) -> str:
    """Empty if there is none. Today may go further than a record that has no end."""
    old, new = _facts(recorded), _facts(today)
    same = {n for n in old.keys() & new.keys() if _json(old[n].details) == _json(new[n].details)}
    # On each side, the first thing that the other does not have.
    was, now = (next((name for name in side if name not in same), None) for side in (old, new))
    if was is None:
        if now is None or ("end", "") not in old:
            return ""
        before = takewhile(lambda name: name != now, new)
        seq = 1 + max(old[name].seq for name in before)
        return _report(seq, "", "no such step", str(new[now]))
    fact = old[was]
    if now is None:  # Today only leaves something out, so show what it goes on to.
        now = next((name for name in new if old[name].seq > fact.seq), None)
    if was not in new or now not in old:
        return _report(fact.seq, "", str(fact), str(new[now]) if now else "no such step")
    path, then, since = _narrow("", fact.details, new[was].details)
    at = next((n for n, (a, b) in enumerate(zip(then, since, strict=False)) if a != b), 0)
    return _report(fact.seq, f", {fact.what}{path}", _excerpt(then, at), _excerpt(since, at))


def _report(seq: int, where: str, recorded: str, today: str) -> str:
    return f"event {seq}{where}:\n  recorded: {recorded}\n  today:    {today}"


def _narrow(path: str, was: Any, now: Any) -> tuple[str, str, str]:
    """The path to the first part that differs, and that part on each side."""
    if isinstance(was, dict) and isinstance(now, dict):
        for key in was | now:
            inner = f"{path} > {_json(key)[1:-1]}"
            if key not in was or key not in now:
                shown = [_json(side[key]) if key in side else "absent" for side in (was, now)]
                return inner, shown[0], shown[1]
            if _json(was[key]) != _json(now[key]):
                return _narrow(inner, was[key], now[key])
    return path, _json(was), _json(now)


def _excerpt(text: str, at: int) -> str:
    start = max(0, at - _SHOWN // 2)
    return "…" * bool(start) + text[start : start + _SHOWN] + "…" * (len(text) > start + _SHOWN)


def _facts(events: Sequence[ev.Event]) -> dict[tuple[str, str], _Fact]:
    facts: dict[tuple[str, str], _Fact] = {}
    for name, fact in _choices(events):
        facts.setdefault(name, fact)
    return facts


def _choices(events: Sequence[ev.Event]) -> Iterator[tuple[tuple[str, str], _Fact]]:
    agents = {"": ""}
    # By scope: the call that last passed its conversation on.
    turns: dict[str, str] = {}
    specs: dict[tuple[str, str], Any] = {}
    # The tools and the route that each scope's next turn will have.
    ahead: dict[str, dict[str, Any]] = {}
    models = {e.key: e.model for e in events if isinstance(e, ev.ModelReplied)}
    for event in events:
        scope = event.scope
        match event:
            case ev.RunStarted() | ev.Delegated():
                agents[scope] = scope and f"{event.agent}: "
                name, what = ("start", scope), "the start"
                details: dict[str, Any] = {"instructions": event.instructions}
            case ev.HandedOver():
                name, what, turns[scope] = (
                    ("hand-over", event.call_id),
                    "the hand-over",
                    event.call_id,
                )
                details, ahead[scope] = {"to": event.agent, "instructions": event.instructions}, {}
            case ev.Instructed() if event.text:
                name = "instructions", turns.get(scope, scope)
                what = "the capabilities' instructions"
                details = {"text": event.text}
            case ev.ToolsOffered():
                specs |= {(scope, spec["name"]): spec for spec in event.specs}
                tools = {n: specs.get((scope, n)) for n in event.names if n not in _CIRCUMSTANTIAL}
                ahead.setdefault(scope, {})["tools"] = tools
                continue
            case ev.Routed():
                ahead.setdefault(scope, {})["route"] = event.reason
                continue
            case ev.ModelAsked():
                name, what = ("request", event.key), "the model request"
                if is_question(event.key):
                    details = {"messages": [message.text for message in event.aside]}
                else:
                    details = {"tools": {}, **ahead.get(scope, {})}
                    details["tool_choice"] = event.tool_choice
                if event.key in models:
                    yield name, _Fact(event.seq, agents.get(scope, "") + what, details)
                    name, details = ("model", event.key), {"model": models[event.key]}
            case ev.ApprovalNeeded() if event.id == event.call_id:
                name, what = ("approval", event.id), f"the request to approve {event.name}"
                details = {"arguments": event.arguments} | (
                    {"note": event.note} if event.note else {}
                )
            case ev.CallStarted():
                name, what = ("call", event.call_id), f"the call to {event.name}"
                details = {"arguments": event.arguments, "repeatable": event.repeatable}
            case ev.CallFinished() if not is_closing(event):
                name, what = ("result", event.call_id), f"the result of {_json(event.name)[1:-1]}"
                details = {"outcome": event.outcome}
                # Any other text is either the tool's, or Callwright's own wording.
                if event.outcome == "denied" or event.call_id in agents:
                    details["text"] = event.text
            case ev.Noted():
                name, what, details = ("note", event.key), "the note", {"text": event.text}
            # A capability's own values show in what it goes on to decide.
            case ev.Remembered() if event.key.startswith((VALUE, REVIEW)):
                check = event.key.startswith(REVIEW)
                name, what = ("value", event.key), "the answer's check" if check else "the value"
                details = {"objection" if check else "value": event.value}
            case ev.Stopping():
                name, what, details = ("stop", scope), "the stop", {"reason": event.reason}
            case ev.RunEnded() if event.status != "paused":
                name, what = ("end", ""), "the end"
                details = {"status": event.status, "reason": event.reason, "text": event.text}
            case _:
                continue
        yield name, _Fact(event.seq, agents.get(scope, "") + what, details)

"""A recorded run, step by step."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from callwright import events as ev
from callwright.cli.agent_times import AgentTimes
from callwright.cli.narration import Narrator
from callwright.cli.text import brief, money
from callwright.hosting.questions import awaited
from callwright.record.keys import SET_ASIDE
from callwright.record.state import State
from callwright.written_code import RUN_CODE

_WAITS = {"approval": "Needs approval", "outcome_unknown": "Outcome unknown", "question": "Asks"}


def timeline(events: Sequence[ev.Event], limit: int | None) -> Iterator[tuple[str, int, Text]]:
    """For each line: when, how far it is indented, and what happened."""
    narrator, asked, began = Narrator(limit), {}, {}
    state, times, answered = State(), AgentTimes(), False
    for event in events:
        if isinstance(event, ev.Decided):  # A call that its run cut off has no recorded question.
            narrator.lines(state.requests[event.id])
        state.apply(event)
        times.see(event, state)
        lines = narrator.lines(event)
        match event:
            case _ if narrator.skipped:
                pass
            case ev.RunStarted():
                lines = [
                    Text.assemble((f"{message.role}: ", "bold"), brief(message.text, limit))
                    for message in event.messages
                ]
            case ev.ModelAsked():
                asked[event.key] = event.seq
            case ev.ModelReplied():
                lines = [_reply(event, asked.get(event.key.rstrip(SET_ASIDE), 0))]
                if event.message.reasoning and limit is None:
                    lines.append(Text(brief(event.message.reasoning, limit), "dim italic"))
                if event.message.text.strip():
                    lines.append(Text(brief(event.message.text, limit)))
            case ev.CallStarted() if lines and (attempt := state.calls[event.call_id].attempts) > 1:
                lines[0].append(f" · attempt {attempt}")
            case ev.CallStarted() if event.name == RUN_CODE:
                began[event.call_id] = state.active
            case ev.CallFinished() if lines and event.seconds:
                seconds = times.seconds.get(event.call_id, event.seconds)
                if event.call_id in began:  # Its result counts only since the last resume.
                    seconds = state.active - began[event.call_id]
                lines[0].append(f" · {seconds:.2f} s")
            case ev.ApprovalNeeded():
                why = _WAITS[event.kind]
                if event.kind == "approval" and event.approvers is not None:
                    why += f" by {brief(awaited([event.pending()]))}"
                call, code = narrator.call_and_code(event.name, event.arguments)
                lines = [Text(f"{why} ({brief(event.id)}): {call}", "yellow"), *code]
                remarks = filter(None, [event.note, *map(str, event.sources)])
                lines += [Text(brief(remark, None), "dim") for remark in remarks]
            case ev.Noted() if not lines:
                lines = [Text(f"Told the model: {brief(event.text, limit)}", "dim")]
            case ev.RunResumed():
                lines = [Text("Resumed", "yellow")]
            case ev.RunFailed():
                lines = [Text(f"Failed: {brief(f'{event.error}: {event.message}', None)}", "red")]
            case ev.RunEnded() if event.text and not answered and event.text != _last_said(events):
                answered = True  # The end is recorded again after a result that came later.
                lines = [Text.assemble(("answer: ", "bold"), brief(event.text, limit))]
        for number, line in enumerate(lines):
            when = "" if number else _elapsed(event.time - events[0].time)
            yield when, narrator.indent(event), line


def _reply(event: ev.ModelReplied, request: int) -> Text:
    usage = event.usage
    cached = f" ({usage.cached_tokens:,} cached)" if usage.cached_tokens else ""
    reasoning = f" ({usage.reasoning_tokens:,} reasoning)" if usage.reasoning_tokens else ""
    parts = [
        f"{usage.input_tokens:,} in{cached}, {usage.output_tokens:,} out{reasoning}",
        "" if usage.cost is None else f"cost {money(usage.cost)}",
        f"{event.seconds:.2f} s",
        "cut off" if event.truncated else "",
        f"request {request}",
    ]
    return Text.assemble((brief(event.model), "magenta"), *(f" · {p}" for p in parts if p))


def _last_said(events: Sequence[ev.Event]) -> str:
    replies = (event for event in reversed(events) if isinstance(event, ev.ModelReplied))
    return next((reply.message.text for reply in replies), "")


def _elapsed(seconds: float) -> str:
    for unit, size in (("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.1f}{unit}"
    return f"{seconds:.2f}s"

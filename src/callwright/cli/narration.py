"""Events as lines for a person to read, the same while a run happens and afterwards."""

from collections.abc import Iterator
from typing import Any

from rich.text import Text

from callwright import events as ev
from callwright.cli.listing import code_lines, output_lines
from callwright.cli.script_calls import ScriptCalls, id_of
from callwright.cli.text import brief, count, money
from callwright.messages import Usage, to_json
from callwright.written_code import CODE, CODE_TOOLS, code_in

_OUTCOMES = {
    "ok": ("←", "", "green"),
    "reused": ("←", " (from the record)", "green"),
    "error": ("✗", " failed", "red"),
    "invalid": ("✗", " was not run", "yellow"),
    "denied": ("✗", "", "yellow"),
    "skipped": ("✗", "", "yellow"),
    "unknown": ("?", "", "red"),
}
_STEP_STYLES = {"done": "green", "failed": "red", "skipped": "yellow"}
_VERDICTS = {"approve": "Approved", "deny": "Denied", "result": "Result supplied for"}


class Narrator:
    def __init__(self, limit: int | None = 200) -> None:
        self._limit = limit
        self._depths = {"": 0}
        self._requests: dict[str, ev.ApprovalNeeded] = {}
        # For each plan, how many steps it has and which of them have ended.
        self._plans: dict[str, tuple[int, set[str]]] = {}
        self._route = ""
        self.scripts = ScriptCalls(whole=limit is None)
        # Whether the latest event was left out, as one of a script's many calls.
        self.skipped = False
        # The calls at work, each with whether it was left out.
        self._started: dict[str, tuple[ev.CallStarted, bool]] = {}
        self._abridged: set[str] = set()

    def indent(self, event: ev.Event) -> int:
        return 2 * self._depth(event.scope, id_of(event))

    def lines(self, event: ev.Event) -> list[Text]:
        self.skipped = self.scripts.hides(event)
        lines = list(self._lines(event))
        if not self.skipped:
            return lines
        script = self.scripts.maker_of(id_of(event))
        if not script or not script.hidden or script.call_id in self._abridged:
            return []
        self._abridged.add(script.call_id)
        return [Text("… Further calls are shown if they wait, fail or make a file.", "dim")]

    def unfinished_scripts(self) -> Iterator[tuple[Text, int]]:
        """With their indents. A resumed script has no event of its own to show it by."""
        for call_id, (start, skipped) in self._started.items():
            if call_id in self.scripts.by_call and not skipped:
                call, code = self.call_and_code(start.name, start.arguments)
                for line in (Text(f"→ {call}, continued", "cyan"), *code):
                    yield line, self.indent(start)

    def call(self, name: str, arguments: dict[str, Any]) -> str:
        listed = ", ".join(f"{key}={to_json(value)}" for key, value in arguments.items())
        return f"{brief(name)}({brief(listed, self._limit)})"

    def call_and_code(self, name: str, arguments: dict[str, Any]) -> tuple[str, list[Text]]:
        """The call in one line and, if it runs code, the lines of that to go under it."""
        if not (code := code_in(name, arguments)):
            return self.call(name, arguments), []
        others = {key: value for key, value in arguments.items() if key != CODE}
        return self.call(name, others) if others else name, code_lines(code, self._limit)

    def _depth(self, scope: str, call_id: str) -> int:
        return self._depths.get(scope, 1) + bool(self.scripts.maker_of(call_id))

    def _result(self, event: ev.CallFinished) -> Iterator[Text]:
        mark, verb, style = _OUTCOMES[event.outcome]
        start, unseen = self._started.pop(event.call_id, (None, False))
        if self.skipped:
            return
        name = self.call(event.name, start.arguments) if start and unseen else brief(event.name)
        if (script := self.scripts.by_call.get(event.call_id)) and script.hidden:
            verb += f" ({count(len(script.hidden), 'call')} not shown)"
        head = Text(f"{mark} {name}{verb}:", style)
        if event.name in CODE_TOOLS:
            yield from (head, *output_lines(event.text, self._limit))
        else:
            yield Text.assemble(head, self._line("", style, event.text))
        # A script's media are those of its calls.
        media = () if script else (each.name or each.mime for each in event.media)
        for file in dict.fromkeys((*event.files, *media)):
            yield self._line("  file:", "green", file)

    def _line(self, head: str, style: str, detail: str = "") -> Text:
        detail = brief(detail, self._limit)
        head = " " * (len(head) - len(head.lstrip())) + brief(head)
        return Text.assemble((head, style), (detail and f" {detail}", "dim"))

    def _lines(self, event: ev.Event) -> Iterator[Text]:
        match event:
            case ev.CallStarted() if event.name != "run_plan":
                self._started[event.call_id] = event, self.skipped
                if not self.skipped:
                    call, code = self.call_and_code(event.name, event.arguments)
                    yield from (Text(f"→ {call}", "cyan"), *code)
            case ev.CallFinished() if event.call_id not in self._plans:
                yield from self._result(event)
            case ev.Delegated():
                self._depths[event.scope] = self._depth(event.parent, event.scope) + 1
            case ev.Repaired():
                yield self._line("Repaired a call:", "dim", "; ".join(event.repairs))
            case ev.Retrying():
                wait = f" in {event.wait:.1f} s" if event.wait >= 0.05 else ""
                yield self._line(f"Retrying{wait}:", "yellow", event.error)
            case ev.Routed() if event.model != self._route:
                self._route = event.model
                yield self._line(f"Using {event.model}:", "dim", event.reason)
            case ev.ApprovalNeeded():
                self._requests[event.id] = event
            case ev.Decided():
                asked = self._requests.get(event.id)
                name = asked.name if asked else event.id
                value = event.value if isinstance(event.value, str) else to_json(event.value)
                colon, value = ("", "") if event.value is None else (":", value)
                verb = (
                    "Answered"
                    if asked and asked.question and event.verdict == "result"
                    else _VERDICTS[event.verdict]
                )
                who = event.by and f" (by {event.by})"
                yield self._line(f"{verb} {name}{who}{colon}", "yellow", value)
            case ev.HandedOver():
                yield self._line(f"{event.agent} takes over", "bold")
            case ev.PlanMade():
                self._plans[event.call_id] = len(event.steps), set()
                yield Text(f"Plan of {count(len(event.steps), 'step')}", "bold")
                for step in event.steps:
                    each = " for each item" if "for_each" in step else ""
                    after = f", after {', '.join(step['after'])}" if step.get("after") else ""
                    yield self._line(f"  {step['id']}:", "", f"{step['tool']}{each}{after}")
            case ev.PlanProgress() if event.status != "running":
                total, ended = self._plans.setdefault(event.call_id, (0, set()))
                ended.add(event.step)
                head = f"Step {event.step} {event.status}"
                yield self._line(head, _STEP_STYLES[event.status], f"({len(ended)}/{total})")
            case ev.Noted() if event.lesson:
                yield self._line("Trying again:", "yellow", event.text)
            case ev.Compacted():
                how = "Summarised the conversation" if event.messages else "Hid old results"
                yield Text(f"{how} to fit the context window", "dim")
            case ev.Stopping():
                yield self._line("Stopping:", "yellow", event.reason)


def totals(status: str, reason: str, usage: Usage, seconds: float) -> str:
    parts = [
        f"{status} ({brief(reason)})" if reason else status,
        count(usage.steps, "step"),
        count(usage.total_tokens, "token"),
        "" if usage.cost is None else f"cost {money(usage.cost)}",
        f"{seconds:.1f} s",
    ]
    return " · ".join(filter(None, parts))

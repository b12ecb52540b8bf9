"""Events as lines for a person to read, the same while a run happens and afterwards."""

from collections.abc import Iterator
from typing import Any

from rich.text import Text

from callwright import events as ev
from callwright.cli.text import brief, count, money
from callwright.messages import Usage, to_json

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
        self._names: dict[str, str] = {}
        # For each plan, how many steps it has and which of them have ended.
        self._plans: dict[str, tuple[int, set[str]]] = {}
        self._route = ""

    def indent(self, event: ev.Event) -> int:
        return 2 * self._depths.get(event.scope, 1)

    def lines(self, event: ev.Event) -> list[Text]:
        return list(self._lines(event))

    def call(self, name: str, arguments: dict[str, Any]) -> str:
        listed = ", ".join(f"{key}={to_json(value)}" for key, value in arguments.items())
        return f"{brief(name)}({brief(listed, self._limit)})"

    def _line(self, head: str, style: str, detail: str = "") -> Text:
        detail = brief(detail, self._limit)
        head = " " * (len(head) - len(head.lstrip())) + brief(head)
        return Text.assemble((head, style), (detail and f" {detail}", "dim"))

    def _lines(self, event: ev.Event) -> Iterator[Text]:
        match event:
            case ev.CallStarted() if event.name != "run_plan":
                yield Text(f"→ {self.call(event.name, event.arguments)}", "cyan")
            case ev.CallFinished() if event.call_id not in self._plans:
                mark, verb, style = _OUTCOMES[event.outcome]
                yield self._line(f"{mark} {event.name}{verb}:", style, event.text)
                for file in (*event.files, *(media.name or media.mime for media in event.media)):
                    yield self._line("  file:", "green", file)
            case ev.Delegated():
                self._depths[event.scope] = self._depths.get(event.parent, 1) + 1
            case ev.Repaired():
                yield self._line("Repaired a call:", "dim", "; ".join(event.repairs))
            case ev.Retrying():
                wait = f" in {event.wait:.1f} s" if event.wait >= 0.05 else ""
                yield self._line(f"Retrying{wait}:", "yellow", event.error)
            case ev.Routed() if event.model != self._route:
                self._route = event.model
                yield self._line(f"Using {event.model}:", "dim", event.reason)
            case ev.ApprovalNeeded():
                self._names[event.id] = event.name
            case ev.Decided():
                name = self._names.get(event.id, event.id)
                value = event.value if isinstance(event.value, str) else to_json(event.value)
                colon, value = ("", "") if event.value is None else (":", value)
                verb = (
                    "Answered"
                    if name == "ask_user" and event.verdict == "result"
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

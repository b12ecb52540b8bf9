"""Events as the page gets them. Bulky parts stay behind until they are asked for."""

from contextlib import suppress

from callwright import events as ev
from callwright.capabilities.memory import FORGET, SAVE, UNASKED
from callwright.capabilities.provenance import NOTES
from callwright.messages import CHANGED, Media
from callwright.record.holding import withheld
from callwright.server.page import problems
from callwright.server.page.requests import Json
from callwright.server.page.values import as_text, fields, fields_of_call

MAX_RESULT_LENGTH = 20_000
# By the argument that names a memory: what would become of it.
_LOST = {"id": "forgotten", "replaces": "replaced"}
_SHOWN_OF_A_START = (
    "type",
    "seq",
    "time",
    "scope",
    "agent",
    "parent",
    "media",
    "attached",
    "speaker",
)


def media_of(event: ev.Event) -> list[Media]:
    if isinstance(event, ev.RunStarted):
        return [item for message in event.messages for item in message.media]
    return list(event.media) if isinstance(event, ev.CallFinished) else []


def event_data(event: ev.Event) -> Json:
    data = ev.to_dict(event := withheld(event))
    data.pop("contents", None)
    if media := media_of(event):
        data["media"] = [{"mime": m.mime, "name": m.name, "url": m.url} for m in media]
    match event:
        case ev.RunStarted() | ev.Delegated():
            data = {name: data[name] for name in _SHOWN_OF_A_START if name in data}
            if isinstance(event, ev.RunStarted):
                data["prompt"] = event.task.text
                data["typed"], data["documents"] = event.as_sent()
            else:
                data["prompt"] = event.messages[0].text
        case ev.HandedOver():
            del data["instructions"]
        case ev.ToolsOffered():
            del data["specs"]
        case ev.ModelAsked():
            data.pop("aside", None)
        case ev.OutputDelta():
            data["partial"] = as_text(event.partial)
        case ev.Retrying():
            del data["error"]
            data["problem"] = problems.of_retry(event)
        case ev.RunFailed():
            del data["error"], data["message"]
            data["problem"] = problems.of_failure(event)
        case ev.ModelReplied(message=message):
            calls = [
                {"id": c.id, "name": c.name, "raw": c.raw}
                | {"arguments": fields_of_call(c.name, c.arguments)}
                for c in message.calls
            ]
            data["message"] = {"text": message.text, "reasoning": message.reasoning, "calls": calls}
        case ev.CallStarted() | ev.ApprovalNeeded():
            data["arguments"] = fields_of_call(event.name, event.arguments)
            if isinstance(event, ev.ApprovalNeeded) and event.question:
                data |= {"question": (asked := event.pending()).question, "choices": asked.choices}
                data.pop("state", None)
            if data.get("note", "").endswith(CHANGED):  # The page has its own words for that.
                data["changed"] = data.pop("note").removesuffix(CHANGED)
            for origin, note in NOTES.items():  # And for these.
                if data.get("note", "").endswith(note):
                    data |= {"doubt": origin, "note": data["note"].removesuffix(note)}
            if isinstance(event, ev.ApprovalNeeded) and event.name in (SAVE, FORGET):
                _reword_memory(data)
        case ev.CallFinished():
            text = event.text
            if event.is_json and len(text) <= MAX_RESULT_LENGTH:
                with suppress(ValueError, RecursionError):
                    text = as_text(event.value)
            data |= {"text": text[:MAX_RESULT_LENGTH], "clipped": len(text) > MAX_RESULT_LENGTH}
        case ev.Decided() | ev.Remembered():
            data["value"] = "" if event.value is None else as_text(event.value)
        case ev.PlanMade():
            data["steps"] = [
                {"id": s["id"], "tool": s["tool"], "arguments": fields(s.get("arguments", {}))}
                for s in event.steps
            ]
        case ev.ScriptMade():
            data.pop("steps", None)
        case ev.Compacted():
            data["summary"] = event.messages[0].text if data.pop("messages", None) else ""
    return data


def _reword_memory(asked: Json) -> None:
    """The page has its own words for the doubt, and for the fact that the call would take away."""
    if UNASKED in asked.get("note", ""):
        asked |= {"doubt": "memory", "note": asked["note"].replace(UNASKED, "").strip()}
    for source in asked.get("sources", ()):
        if source["argument"] in _LOST and not source.get("call_id"):
            source["origin"] = _LOST[source["argument"]]

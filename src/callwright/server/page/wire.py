"""Runs and events as the page gets them.

Arguments travel as text, because JavaScript would round a 64-bit id and a person would approve
something other than what runs. Bulky parts stay behind until they are asked for.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from dataclasses import asdict
from typing import Any

from callwright import events as ev
from callwright.errors import CallwrightError
from callwright.journal import RunInfo
from callwright.messages import Media, Message, to_bytes
from callwright.run.holding import withheld
from callwright.server.hub import Hub
from callwright.server.page.values import as_text, fields

Json = dict[str, Any]

MAX_RESULT_LENGTH = 20_000
# The page takes three missed beats for a lost connection.
_HEARTBEAT_SECONDS = 10
_BATCH = 500


def summary(info: RunInfo) -> Json:
    return {name: value for name, value in asdict(info).items() if name not in ("lease", "owner")}


def status(hub: Hub, run_id: str) -> Json:
    """`idle` is the state of an unfinished run that no process is working on."""
    info, idle = hub.journal.info(run_id), ""
    if info.status == "running" and not hub.journal.is_live(info):
        idle = "queued" if hub.queues and not info.lease else "idle"
    return {"type": "Status", **summary(info), "idle": idle}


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
            task = next((m for m in reversed(event.messages) if m.role == "user"), Message("user"))
            data["prompt"] = task.text
            for name in (
                "messages",
                "instructions",
                "system",
                "documents",
                "previews",
                "meta",
                "owner",
            ):
                data.pop(name, None)
        case ev.ToolsOffered():
            del data["specs"]
        case ev.ModelAsked():
            data.pop("aside", None)
        case ev.ModelReplied(message=message):
            calls = [
                {"id": c.id, "name": c.name, "arguments": fields(c.arguments), "raw": c.raw}
                for c in message.calls
            ]
            data["message"] = {"text": message.text, "reasoning": message.reasoning, "calls": calls}
        case ev.CallStarted() | ev.ApprovalNeeded():
            data["arguments"] = fields(event.arguments)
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
        case ev.Compacted():
            data["summary"] = event.messages[0].text if data.pop("messages", None) else ""
    return data


async def event_stream(hub: Hub, run_id: str, after: int) -> AsyncIterator[bytes]:
    """Server-sent events: the run's status, its events past `after`, and its status again."""
    queue: asyncio.Queue[Json | None] = asyncio.Queue(_BATCH)

    async def fill() -> None:
        try:
            await queue.put(await hub.journal.call(status, hub, run_id))
            async with aclosing(hub.follow(run_id, after)) as events:
                async for event in events:
                    await queue.put(event_data(event))
            await queue.put(await hub.journal.call(status, hub, run_id))
        except CallwrightError as error:
            await queue.put({"type": "Unreadable", "message": str(error)})
        await queue.put(None)

    filling = asyncio.create_task(fill())
    try:
        while True:
            try:
                async with asyncio.timeout(_HEARTBEAT_SECONDS):
                    batch = [await queue.get()]
            except TimeoutError:
                if filling.done():
                    filling.result()  # It can only have failed.
                yield b":\n\n"
                continue
            batch += [queue.get_nowait() for _ in range(queue.qsize())]
            yield b"".join(b"data: %b\n\n" % to_bytes(data) for data in batch if data)
            if batch[-1] is None:
                return
    finally:
        filling.cancel()

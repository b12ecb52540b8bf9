"""A run as JSON Lines: a header, the events of its conversation's earlier runs, then its own."""

import json
import os
from collections.abc import Iterator
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any

from callwright import events as ev
from callwright.errors import ConfigError
from callwright.journal import Journal
from callwright.journal.files import check_not_journal
from callwright.messages import to_json
from callwright.record import history
from callwright.record.state import State

FORMAT = "callwright-run"
VERSION = 1


def export_lines(journal: Journal, run_id: str) -> Iterator[str]:
    """Lines without their line break. The journal is read at once, so an error precedes them."""
    info = journal.info(run_id)
    runs = history.earlier_runs(journal, info.conversation, info.owner, info.number)
    runs.append(journal.read(run_id))
    count = sum(map(len, runs))
    header = {"format": FORMAT, "version": VERSION, "run_id": run_id, "events": count}
    return iter([to_json(header), *(ev.dumps(event) for events in runs for event in events)])


def read_export(path: str | os.PathLike[str]) -> list[list[ev.Event]]:
    """Each run's events, oldest first. The last is the run that was exported."""
    check_not_journal(path)
    remedy = "Export the run again."
    try:
        # Not splitlines(), which also breaks at separators that JSON leaves unescaped.
        lines = Path(path).read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise ConfigError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise ConfigError(f"{path} is not UTF-8 text. Save the export as UTF-8.") from None
    numbered = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    try:
        header = json.loads(numbered[0][1])
        known, newer = header["format"] == FORMAT, header["version"] > VERSION
    except (ValueError, LookupError, TypeError, RecursionError):
        known = newer = False
    if not known:
        raise ConfigError(f"{path} does not start with the header line of an export. {remedy}")
    if newer:
        raise ConfigError(
            f"{path} has format {header['version']}, and this Callwright reads up to {VERSION}. "
            "Upgrade Callwright."
        )
    runs: list[list[ev.Event]] = []
    for number, line in numbered[1:]:
        try:
            event = _checked(ev.loads(line))
        except ev.UnknownEvent as error:
            raise ConfigError(f"Line {number} of {path} {error}") from None
        except (ValueError, LookupError, TypeError, RecursionError):
            raise ConfigError(f"Line {number} of {path} is not an event. {remedy}") from None
        if isinstance(event, ev.RunStarted):
            runs.append([])
        if not runs or event.seq != len(runs[-1]) + 1:
            raise ConfigError(f"Line {number} of {path} is out of order. {remedy}")
        runs[-1].append(event)
    if not runs or len(numbered) - 1 != header.get("events"):
        raise ConfigError(f"{path} is cut short, or has lines added. {remedy}")
    try:
        State(runs)
    except (LookupError, TypeError, AttributeError, ValueError):
        raise ConfigError(f"The events in {path} do not fit together. {remedy}") from None
    return runs


def _checked(event: ev.Event) -> ev.Event:
    """People edit exports. ValueError if a field no longer has its type."""
    for field in fields(event):
        if field.init:
            kind: Any = field.type
            _adapter(kind).validate_python(getattr(event, field.name), strict=True)
    return event


@cache
def _adapter(kind: Any) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind)

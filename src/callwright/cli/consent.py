"""Keeps a journal that someone else wrote from choosing what `resume` runs or contacts.

A record is followed unasked only if it is in this user's data folder, or a note there says that
this user started or accepted it. Nothing inside a journal could show that, as it can be edited.
"""

import json
import os
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from callwright import data_folder
from callwright.cli import approval
from callwright.cli.launch import Launch, recorded_launch
from callwright.cli.programs import common_journal
from callwright.cli.text import note
from callwright.errors import ConfigError
from callwright.events import Decided, RunStarted
from callwright.hosting import home
from callwright.journal import Journal
from callwright.journal.memory import MemoryJournal
from callwright.messages import to_json
from callwright.record import history
from callwright.record.calls import CallRecord

# These load and reach nothing. Any other flag may, including one that is added later.
_INERT = {"instructions", "strategy", "thinking", "context_window", "price"}
_INERT |= {"max_steps", "max_tokens", "max_cost", "max_seconds"}
_DOES = {
    "folder": "work in",
    "agent": "import",
    "tools": "load the tools",
    "mcp": "start the MCP servers in",
    "openapi": "call the APIs in",
    "workspace": "let tools use the files in",
    "knowledge": "index and search the files in",
    "memory": "use the memories in the journal:",
    "skills": "follow the skills, and run their scripts, in",
    "model": "use the model",
    "base_url": "send the run and your key to",
}


def remember_start(launch: Launch, journal: Journal) -> None:
    _remember(journal, _reach(launch.recorded()))


def check_resume(
    launch: Launch,
    run_id: str,
    start: RunStarted,
    decisions: Sequence[Decided],
    flags: Sequence[str],
) -> None:
    """Returns if the user stands behind all that the record adds to their command, `flags`."""
    journal = launch.record
    assert journal
    recorded, now = _reach(recorded_launch(start)), _reach(launch.recorded())
    notes = [(recorded,), (recorded, run_id), (now, run_id)]
    if _is_private(journal) or any(_note(journal, *about).exists() for about in notes):
        return
    named = {*launch.changes, *["folder"] * (launch.folder == os.getcwd())}
    taken = {name: now[name] for name in now if name in recorded and name not in named}
    calls = [] if "--yes" in flags else _approved_by_others(journal, run_id, decisions)
    if taken or calls:
        lines = [f"{_DOES.get(name, name)} {_shown(value)}" for name, value in taken.items()]
        lines += [f"call {_shown(c.name)} with {to_json(c.present_arguments)}" for c in calls]
        warning = "\n  ".join(
            [f"Run {run_id} is not known to be yours. Its record says to:", *lines]
        )
        if "--json" in flags or not approval.at_terminal():
            command = _naming(launch, taken, run_id, [*flags, *_approving(calls)])
            raise ConfigError(f"{warning}\nIf you trust all that, name it yourself:\n  {command}")
        note(warning)
        if not approval.confirm("Go on only if you trust whoever wrote the journal. [y/N] "):
            raise ConfigError("Nothing was loaded or sent. The run is as it was.")
    _remember(journal, now, run_id)


def _reach(recorded: dict[str, Any]) -> dict[str, Any]:
    parts = {name: recorded.get(name) for name in ("folder", "agent")} | recorded.get("flags", {})
    return {name: value for name, value in parts.items() if value and name not in _INERT}


def _approved_by_others(
    journal: Journal, run_id: str, decisions: Sequence[Decided]
) -> list[CallRecord]:
    """They would run at once, though their tools ask for approval."""
    decided = {decision.id for decision in decisions}
    return [
        call
        for call in history.load(journal, run_id).calls.values()
        if call.decision and call.decision.verdict == "approve"
        if not call.finished and call.decision.id not in decided
    ]


def _approving(calls: Sequence[CallRecord]) -> list[str]:
    return [
        f"--approve={given.id}" + ("" if given.value is None else f"={to_json(given.value)}")
        for call in calls
        if (given := call.decision)
    ]


def _naming(launch: Launch, taken: dict[str, Any], run_id: str, flags: Sequence[str]) -> str:
    assert launch.record
    changes = {name: value for name, value in taken.items() if name != "folder"} | launch.changes
    command = replace(launch, changes=changes).resume_command(launch.record, run_id, *flags)
    return f"cd {shlex.quote(launch.folder)} && {command}" if "folder" in taken else command


def _shown(value: Any) -> str:
    """Whole, and on one line."""
    texts = map(str, value if isinstance(value, list) else [value])
    return ", ".join(text if text.isprintable() else json.dumps(text) for text in texts)


def _is_private(journal: Journal) -> bool:
    path = getattr(journal, "path", None)
    if path is None:
        return isinstance(journal, MemoryJournal)
    return bool(
        path.parent == home.journals_folder().resolve() or path == common_journal().resolve()
    )


def _note(journal: Journal, *about: Any) -> Path:
    place = getattr(journal, "path", None) or getattr(journal, "name", "")
    digest = sha256(json.dumps([str(place), *about], sort_keys=True).encode()).hexdigest()
    return data_folder.home() / "launches" / digest


def _remember(journal: Journal, *about: Any) -> None:
    if not _is_private(journal):
        with suppress(OSError):  # Without the note, `resume` asks.
            (path := _note(journal, *about)).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch()

"""Refuses a file whose keys have changed their meaning, where that could repeat a side effect.

An edit gives a row without --key a new key, and so does another --prompt or --key. The journal
would take it for a row that has never run.
"""

import os
from typing import Any

from callwright import background
from callwright.agent.control import first_side_effect
from callwright.agent.terms import Terms
from callwright.cli.batch.reading import Source
from callwright.cli.batch.spill import Spill
from callwright.cli.text import brief
from callwright.errors import ConfigError
from callwright.hosting.records import start_of
from callwright.journal import Journal
from callwright.record import history
from callwright.redaction import redact
from callwright.run.setup import Setup

_META = "batch_file"


def origin(source: Source, key: str | None) -> dict[str, Any]:
    """For each run's `meta`."""
    return {_META: {"path": os.path.realpath(source.path), "sheet": source.sheet, "key": key}}


def check_changes(setup: Setup, spill: Spill, meta: dict[str, Any], name: str, owner: str) -> None:
    if not background.wait(first_side_effect(setup)):
        return
    journal, now, known, gone = setup.journal, meta[_META], 0, None
    for info in journal.every(agent=setup.name, owner=owner):
        start = start_of(journal, info.id)
        batch, then = start.meta.get("batch"), start.meta.get(_META)
        if not batch or batch["name"] != name or spill.count(f"tried {batch['key']}") > 1:
            continue  # Only a row's latest run speaks for it.
        known += bool(task := spill.task(batch["key"]))
        if not then:
            continue
        if then["path"] == now["path"] and len({then["sheet"], now["sheet"]} - {None}) < 2:
            is_stable = now["key"] is not None and now["key"] == then["key"]
            if not (task or gone or is_stable) and _acted(journal, info.id):
                gone = info
        elif task and redact(task.prompt) != start.task.text and _acted(journal, info.id):
            raise ConfigError(
                f"Row {task.number} has the key {task.key!r}, as another row had in "
                f"{then['path']} (run {info.id}). If this file is another job, give it a "
                "--name. If it is that file after edits, add --accept-changes."
            )
    if gone and known < spill.sizes()[1]:
        raise ConfigError(
            "The file has new rows, and no longer has one that had a side effect or waits for "
            f'one: "{brief(gone.title)}" (run {gone.id}). A row that was edited, or has another '
            "--prompt or --key, counts as new and would act again. Undo the change, or take out "
            "the rows that are done. If the new rows are all to be done, add --accept-changes. "
            "A job that has a --key from its start can be edited freely."
        )


def _acted(journal: Journal, run_id: str) -> bool:
    state = history.load(journal, run_id)
    earlier = Terms.of(state.start.meta).tried
    return bool(earlier or state.pending) or any(call.side_effect for call in state.calls.values())

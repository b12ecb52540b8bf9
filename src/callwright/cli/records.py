"""The commands that read and tidy the journal."""

import json as jsonlib
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import asdict
from itertools import groupby, islice
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter, validators
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from callwright import background
from callwright.cli.finding import Found, find, gather
from callwright.cli.narration import totals
from callwright.cli.options import SearchedFlag
from callwright.cli.text import brief, count, emit, harmless, local_time, money, note
from callwright.cli.timeline import timeline
from callwright.errors import ConfigError, RunBusy, RunNotFound
from callwright.journal import Journal
from callwright.journal.files import check_not_journal
from callwright.messages import to_json
from callwright.record import claims, history
from callwright.record.export import export_lines

Status = Literal["running", "interrupted", "paused", "done", "stopped", "failed"]

_COLOURS = {"done": "green", "running": "cyan", "failed": "red"}
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}


def runs(
    *,
    limit: Annotated[int, Parameter(alias="-n", validator=validators.Number(gt=0))] = 20,
    status: Status | None = None,
    conversation: str | None = None,
    owner: str | None = None,
    search: str | None = None,
    json: bool = False,
    journal: SearchedFlag = None,
) -> None:
    """List runs, newest first.

    Args:
        limit: How many to list.
        status: Only runs in this state.
        conversation: Only this conversation's runs.
        owner: Only this owner's runs.
        search: Only runs whose id or prompt's opening holds this text.
        json: Print a JSON list.
    """
    stored = "running" if status == "interrupted" else status

    def look(record: Journal) -> Iterator[Found]:
        equal = {"status": stored, "conversation": conversation, "owner": owner}
        every = record.every(search=search or "", **equal)  # type: ignore[arg-type]
        states = (Found.of(record, info) for info in every)
        return islice((each for each in states if status in (None, each.status)), limit)

    found = gather(journal, look)[:limit]
    if json:
        shown = {"id", "agent", "owner", "conversation", "title"}
        shown |= {"created", "updated", "reason", "usage"}
        listed = [
            {name: value for name, value in asdict(each.info).items() if name in shown}
            | {"status": each.status, "journal": each.path}
            for each in found
        ]
        emit(to_json(listed))
    elif found:
        _print_runs(found)
    else:
        is_filtered = status or conversation or owner or search
        note("No runs match." if is_filtered else "There are no runs yet.")


def show(
    run_id: str | None = None,
    /,
    *,
    full: bool = False,
    request: int | None = None,
    journal: SearchedFlag = None,
) -> None:
    """Show a run's timeline.

    Args:
        run_id: Default: the newest run.
        full: Show whole texts, arguments and results, and the model's reasoning.
        request: Print what the model was sent in the request of this number, as JSON.
    """
    record, info, status = find(journal, run_id)
    if request is not None:
        sent = history.request_at(record, info.id, request)
        return emit(jsonlib.dumps(sent, ensure_ascii=False, indent=2))
    console = _console()
    within = f" · conversation {info.conversation}" if info.conversation else ""
    within += f" · for {info.owner}" if info.owner else ""
    heading = f"Run {info.id} · {info.agent}{within} · {local_time(info.created)}"
    console.print(Text(harmless(heading), "bold"), soft_wrap=True)
    for when, indent, line in timeline(record.read(info.id), None if full else 200):
        if not console.is_terminal:
            print(
                f"{when:>7}  {' ' * indent}" + line.plain.replace("\n", "\n" + " " * (9 + indent))
            )
            continue
        row = Table.grid()
        row.add_column(width=9 + indent, style="dim")
        row.add_column(overflow="fold")
        row.add_row(f"{when:>7}", line)
        console.print(row)
    seconds = history.load(record, info.id).active
    ending = totals(status, info.reason, info.usage, seconds)
    return console.print(Text(ending, "bold"), soft_wrap=True)


def cancel(run_id: str, /, *, journal: SearchedFlag = None) -> None:
    """End a run for good.

    Args:
        run_id: A run that is paused, failed, interrupted, or at work in another process.
    """
    record, _, status = find(journal, run_id)
    if status in ("done", "stopped"):
        return note(f"Run {run_id} had already ended ({status}).")
    background.wait(claims.cancel(record, run_id))
    return note(f"Cancelled run {run_id}.")


def export(
    run_id: str | None = None,
    /,
    *,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    journal: SearchedFlag = None,
) -> None:
    """Write a run as JSON Lines.

    Args:
        run_id: Default: the newest run.
        output: A new file, which only you can read. Default: standard output.
    """
    record, info, _ = find(journal, run_id)
    lines = export_lines(record, info.id)
    if output is None:
        for line in lines:
            emit(line)
        return
    check_not_journal(output)
    try:
        with open(output, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.writelines(f"{line}\n".encode() for line in lines)
    except OSError as error:
        raise ConfigError(f"Cannot write {output}: {error.strerror}. Give another path.") from None


def delete(
    *run_ids: str,
    older_than: str | None = None,
    dry_run: bool = False,
    journal: SearchedFlag = None,
) -> None:
    """Delete runs, by id or by age.

    Args:
        run_ids: The runs to delete.
        older_than: Delete the runs that ended or failed this long ago, such as 12h, 30d or 8w.
        dry_run: List what would be deleted.
    """
    if bool(run_ids) == (older_than is not None):
        raise ConfigError("Give either the ids of runs, or --older-than 30d.")
    if older_than is None:
        chosen = [find(journal, run_id) for run_id in dict.fromkeys(run_ids)]
        if live := [each.info.id for each in chosen if each.status == "running"]:
            raise RunBusy(f"Run {live[0]} is at work, so nothing was deleted. Cancel it first.")
    else:
        since = time.time() - _seconds(older_than)
        old = gather(journal, lambda j: (Found.of(j, info) for info in j.every(idle_since=since)))
        chosen = [each for each in old if each.info.status not in ("paused", "running")]
        if kept := len(old) - len(chosen):
            note(f"Keeping {count(kept, 'unfinished run')}. Cancel those, or delete them by id.")
    if dry_run:
        if chosen:
            _print_runs(chosen)
        return note(f"Would delete {count(len(chosen), 'run')}.")
    deleted = 0
    chosen.sort(key=lambda each: each.path or "")
    for record, its_runs in groupby(chosen, lambda each: each.journal):
        with closing(record):
            for each in its_runs:
                with suppress(RunBusy, RunNotFound):  # Resumed or deleted meanwhile.
                    record.delete(each.info.id)
                    deleted += 1
    return note(f"Deleted {count(deleted, 'run')}.")


def _console() -> Console:
    return Console(markup=False, emoji=False, highlight=False, force_terminal=sys.stdout.isatty())


def _print_runs(found: list[Found]) -> None:
    priced = any(each.info.usage.cost is not None for each in found)
    mixed = len({each.path for each in found}) > 1
    names = ["RUN", "STARTED", "STATUS", *["PROGRAM"] * mixed]
    rows = [[*names, "STEPS", "TOKENS", *["COST"] * priced, "PROMPT"]]
    for each in found:
        info, usage = each.info, each.info.usage
        program = Path(each.path or "").stem.rpartition(".")[2].rpartition("-")[0] or "-"
        about = [brief(info.id), local_time(info.created), each.status, *[brief(program)] * mixed]
        figures = [str(usage.steps), str(usage.total_tokens), *[money(usage.cost) or "-"] * priced]
        rows.append([*about, *figures, brief(info.title)])
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    console = _console()
    for row in rows:
        line = Text(style="bold" if row is rows[0] else "", no_wrap=True, overflow="ellipsis")
        for column, cell in enumerate(row[:-1]):
            gap = " " * (widths[column] - cell_len(cell))
            style = _COLOURS.get(cell, "yellow") if column == 2 and row is not rows[0] else ""
            line.append(f"{gap + cell if column >= len(names) else cell + gap}  ", style)
        line.append(row[-1])
        if console.is_terminal:
            console.print(line, no_wrap=True, overflow="ellipsis")
        else:
            print(line.plain)


def _seconds(age: str) -> float:
    found = re.fullmatch(r"(\d+(?:\.\d+)?) ?([smhdw])", age.strip())
    if not found:
        raise ConfigError("--older-than takes a number and s, m, h, d or w, such as 30d.")
    return float(found[1]) * _UNITS[found[2]]

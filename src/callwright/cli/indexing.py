"""`--knowledge`: brings the index up to date before the first question, in plain sight."""

import sys
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TaskID

from callwright.capabilities.knowledge import Knowledge
from callwright.cli.text import count, note
from callwright.models.local import progress as lines


def indexed(folder: Path) -> Knowledge:
    knowledge, console = Knowledge(folder), Console(stderr=True)
    animated = sys.stderr.isatty() and not console.is_dumb_terminal
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    tasks: dict[str, tuple[TaskID, lines.Progress]] = {}

    def show(doing: str, done: int, total: int) -> None:
        if doing not in tasks:
            tasks[doing] = bar.add_task(doing, total=total), lines.Progress(doing)
        bar.update(tasks[doing][0], completed=done)
        if not animated and done < total:
            tasks[doing][1](done / total)

    with Progress(*columns, console=console, transient=True, disable=not animated) as bar:
        update = knowledge.update(show)
    if update.read or update.forgotten:
        read = count(len(update.read), "file")
        note(f"Indexed {folder}: {read} read, {len(update.forgotten):,} forgotten.")
    if update.remark:
        note(update.remark)
    return knowledge

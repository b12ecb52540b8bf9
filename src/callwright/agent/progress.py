"""A batch's progress bar, on standard error."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(total: int | None, *, shown: bool | None) -> Iterator[Callable[[str], None]]:
    """Gives a function to call with each item's status. By default it shows where it can move."""
    if shown is None:
        shown = bool(sys.stderr and sys.stderr.isatty()) or "ipykernel" in sys.modules
    if not shown:
        yield lambda status: None
        return
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    console, counts = Console(stderr=True), Counter[str]()
    with progress.Progress(
        *columns, "{task.description}", console=console, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task("", total=total)

        def advance(status: str) -> None:
            counts[status] += 1
            told = ", ".join(f"{count:,} {name}" for name, count in sorted(counts.items()))
            bar.update(task, advance=1, description=told)

        yield advance

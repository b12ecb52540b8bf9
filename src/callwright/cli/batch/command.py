"""`callwright batch`. The whole input is read and checked before any request is made."""

import sqlite3
import sys
from contextlib import closing, redirect_stdout
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from callwright import background
from callwright.agent import Agent
from callwright.agent.batch import MAX_CONCURRENCY, Batch
from callwright.cli import consent
from callwright.cli.batch import prompts, summary, writing
from callwright.cli.batch.changes import check_changes, origin
from callwright.cli.batch.destination import Destination
from callwright.cli.batch.reading import Source
from callwright.cli.batch.spill import Spill
from callwright.cli.batch.work import Work
from callwright.cli.exits import Exit
from callwright.cli.launch import Launch
from callwright.cli.loading import altered
from callwright.cli.options import AgentFlag, AgentOptions, JournalFlag
from callwright.cli.text import note
from callwright.errors import ConfigError

Concurrency = Annotated[
    int | None, Parameter(validator=validators.Number(gte=1, lte=MAX_CONCURRENCY))
]
Rate = Annotated[float | None, Parameter(validator=validators.Number(gt=0))]


def batch(
    input: Path,
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    prompt: Annotated[str | None, Parameter(alias="-p", allow_leading_hyphen=True)] = None,
    key: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    concurrency: Concurrency = None,
    rpm: Rate = None,
    tpm: Rate = None,
    name: str | None = None,
    owner: str | None = None,
    overwrite: bool = False,
    accept_changes: bool = False,
    agent: AgentFlag = None,
    journal: JournalFlag = None,
    options: AgentOptions | None = None,
) -> int:
    """Do a task for each row of a CSV, Excel or JSON Lines file.

    Args:
        input: A .csv, .tsv, .jsonl or Excel file.
        output: Where the rows go with their answers, in any of those formats.
        prompt: What to ask, with columns in braces, as in "Translate: {text}". Default: the only
            column, or the one called prompt.
        key: The column that tells rows apart, whatever is edited. Default: a row's prompt does.
        sheet: The Excel sheet to read, if there are several.
        encoding: The input's, such as gb18030 or utf-16. Default: worked out from the file.
        delimiter: What parts a CSV file's cells. Default: the first row's comma, semicolon or tab.
        concurrency: How many rows run at once. Default: 32, or 2 for a local model.
        rpm: The most requests a minute.
        tpm: The most tokens a minute.
        name: The job's name. Under a new one, every row is done again, side effects included.
        owner: The user that it works for.
        overwrite: Replace an output that this command did not write, or that was edited since.
        accept_changes: Go on though rows that had side effects have changed, and may act again.
    """
    source = Source(input, encoding, delimiter, sheet)
    launch = Launch(options or AgentOptions(), agent, journal)
    with closing(Spill()) as spill:
        try:
            spill.add_rows(source.rows())
            if source.remark:
                note(f"{input}: {source.remark}")
            prompts.assign(spill, source.columns, prompt, key)
        except sqlite3.OperationalError as error:
            raise ConfigError(
                f"The rows do not fit the temporary folder: {error}. Make room, or set TMPDIR."
            ) from None
        # Before the output is checked, which must know of the journal.
        made = _paced(launch, rpm, tpm)
        destination = Destination(output, source, overwrite=overwrite)
        setup, meta = made.setup, launch.meta() | origin(source, key)
        rows = Batch(setup, concurrency, name, owner=owner, meta=meta)
        if not accept_changes:
            check_changes(setup, spill, meta, name or "", owner or "")
        consent.remember_start(launch, setup.journal)
        work, interrupted = Work(setup, rows, spill), False
        try:
            with redirect_stdout(sys.stderr):
                background.wait(work.do())
        except KeyboardInterrupt:
            interrupted = True
        saved = _save(work, spill, source.columns, destination)
    summary.advise(work, launch, made)
    note(f"{summary.totals(work)} · {output}{'' if saved else ' is unchanged'}")
    return Exit.INTERRUPTED if interrupted else summary.ending(work)


def _paced(launch: Launch, rpm: float | None, tpm: float | None) -> Agent:
    if rpm is None and tpm is None:
        return launch.build()
    if not launch.options.model:
        raise ConfigError(
            "With your own agent, --rpm and --tpm need --model. Or give it Model(rpm=, tpm=)."
        )
    return altered(launch.build(), models=launch.options.models(rpm=rpm, tpm=tpm))


def _save(work: Work, spill: Spill, columns: list[str], destination: Destination) -> bool:
    """A job that was cut short leaves an output that has more finished rows."""
    done = work.counts["done"]
    if work.counts["unfinished"] and done <= destination.done and destination.path.exists():
        return False
    layout = writing.Layout(columns, work.fields, has_answers=work.has_answers)
    try:
        with destination.replacing(done) as file:
            remarks = writing.write(file, destination.kind, layout, spill)
    except (ConfigError, KeyboardInterrupt):
        note("The results are in the journal. Running the command again writes them out.")
        raise
    for remark in remarks:
        note(remark)
    return True

"""`callwright eval`."""

import os
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators
from rich import progress
from rich.console import Console

from callwright import background
from callwright.cli.exits import Exit
from callwright.cli.loading import load_agents
from callwright.cli.options import AgentOptions, split_commas
from callwright.cli.scoreboard import print_failures, print_fields, print_scores, scores
from callwright.cli.text import count, emit, note
from callwright.errors import CallwrightError, ConfigError
from callwright.evaluation.cases import read_cases
from callwright.evaluation.inputs import Inputs
from callwright.evaluation.results import ResultsFile, Trial
from callwright.evaluation.running import Evaluation
from callwright.evaluation.trials import Contestant
from callwright.journal import Journal, open_journal
from callwright.journal.files import check_not_journal
from callwright.messages import to_json


def evaluate(
    cases: Path,
    /,
    *,
    results: Path | None = None,
    fresh: bool = False,
    concurrency: Annotated[int, Parameter(validator=validators.Number(gte=1, lte=500))] = 4,
    min_accuracy: Annotated[float, Parameter(validator=validators.Number(gte=0, lte=1))] = 0,
    yes: Annotated[bool, Parameter(alias="-y")] = False,
    json: bool = False,
    agent: list[str] | None = None,
    options: AgentOptions | None = None,
) -> int:
    """Score models and strategies on your own cases.

    Args:
        cases: A JSON Lines file. Each --agent, --model and --strategy given is scored on it.
        results: Where each result goes. Default: beside the cases, as NAME.results.jsonl.
        fresh: Run again the cases that have a result.
        concurrency: How many cases run at once.
        min_accuracy: Exit with 1 if a score is below this share, such as 0.9.
        yes: Run the tools that need approval, except a call that has a note.
        json: Print the scores as JSON.
        agent: FILE.py:NAME, or FILE.py for every Agent in it.
    """
    check_not_journal(cases)
    listed = read_cases(cases, note)
    if min_accuracy and not any(case.is_judged for case in listed):
        raise ConfigError(
            '--min-accuracy needs cases that expect "calls", an "answer" or an "output".'
        )
    results = results or cases.with_suffix(".results.jsonl")
    check_not_journal(results)
    file = ResultsFile(results)
    record = file.path.with_suffix(".runs") / "journal.db"
    journal = open_journal(record)
    inputs = Inputs(record.parent, [cases, results], fresh=fresh or not file.existed)
    if inputs.change and file.trials:
        note(f"Earlier results are not reused: {inputs.change}.")
    command = "the same command without --fresh" if fresh else "the same command"
    with inputs.watched():
        contestants = _contestants(options or AgentOptions(), agent or [], journal, inputs.stamp)
        evaluation = Evaluation(listed, contestants, file, approve=yes, fresh=fresh)
        if known := evaluation.total - len(evaluation.waiting):
            note(f"Reusing {count(known, 'result')} from {file.path}. --fresh runs them again.")
        try:
            trials = _run(evaluation, concurrency, known, inputs)
        except (KeyboardInterrupt, CallwrightError):
            note(f"Results so far are in {file.path}. Run {command} to carry on.")
            raise
    inputs.unseen |= any(contestant.has_remote_tools for contestant in contestants)
    inputs.save(finished=all(trial.status != "failed" for trial in trials))
    summaries = scores(trials)
    if json:
        emit(to_json(summaries))
    else:
        print_failures(trials, listed, record)
        print_scores(summaries)
        print_fields(summaries)
        sys.stdout.flush()
    note(f"Each case's result is in {file.path}.")
    if errors := sum(summary["errors"] for summary in summaries):
        note(f"{count(errors, 'case')} ended in an error. To try those again, run {command}.")
        return Exit.MODEL
    low = any((summary["accuracy"] or 0) < min_accuracy for summary in summaries)
    return Exit.FAILED if low else Exit.DONE


def _contestants(
    options: AgentOptions, targets: list[str], journal: Journal, stamp: str
) -> list[Contestant]:
    """Every agent with every model and every strategy."""
    loaded = [(target, agent) for target in targets for agent in load_agents(target, journal)]
    agents, files = [agent for _, agent in loaded], {a.name: target for target, a in loaded}
    # Two files can hold tools that look alike and act differently.
    places = [*options.tools, *options.mcp, *options.openapi, options.workspace or "."]
    origin = [stamp, *map(os.path.realpath, places)]
    if len({agent.name for agent in agents}) < len(agents):
        raise ConfigError("Two of the agents have the same name. Give each an Agent(name=...).")
    if options.model or not agents:
        options = options.resolved()
        options.models()  # Refuses one --api-key for several providers.
    if options.price and len(options.model) > 1:
        raise ConfigError(
            "One --price would be charged to every --model. Score one model at a time, or give "
            "each a Model(price=...) in an --agent."
        )
    # Built once, so that contestants share their tools and MCP servers.
    shared = [] if agents else [replace(options, strategy=None).build(journal)]
    if shared:
        options = replace(options, tools=[], mcp=[], openapi=[], workspace=None)
    return [
        Contestant(
            " ".join(filter(None, [agent.name if agents else "", model, strategy])),
            replace(options, model=[model], strategy=strategy).adjust(agent).setup,
            [*origin, os.path.realpath(files.get(agent.name, "."))],
        )
        for agent in agents or shared
        for model in options.model or [""]
        for strategy in split_commas([options.strategy or ""]) or [""]
    ]


def _run(evaluation: Evaluation, concurrency: int, known: int, inputs: Inputs) -> list[Trial]:
    console, total = Console(stderr=True), evaluation.total
    animated = sys.stderr.isatty() and not console.is_dumb_terminal
    bar = progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn("{task.description}"),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not animated,
    )
    task, done, failed = bar.add_task("", total=total, completed=known), known, 0

    def finished(trial: Trial) -> None:
        nonlocal done, failed
        inputs.note_imports()
        done, failed = done + 1, failed + bool(trial.faults)
        bar.update(task, completed=done, description=f"{failed} failed" if failed else "")
        if not animated and done * 10 // total > (done - 1) * 10 // total:
            note(f"{done}/{total}")

    if evaluation.waiting:
        inputs.save(finished=False)
    with redirect_stdout(sys.stderr), bar:
        return background.wait(evaluation.run(concurrency, finished))

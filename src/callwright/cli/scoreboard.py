"""An evaluation's failures and scores."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rich.cells import cell_len

from callwright.cli.text import brief, harmless, money
from callwright.evaluation.cases import Case
from callwright.evaluation.results import Trial, summarise

_MAX_FAILURES = 20
_MAX_FAULTS = 10


def scores(trials: Sequence[Trial]) -> list[dict[str, Any]]:
    """Each contestant's summary, holding one for each group of cases."""
    by_name: dict[str, dict[str, list[Trial]]] = {}
    for trial in trials:
        by_name.setdefault(trial.contestant, {}).setdefault(trial.group, []).append(trial)
    return [
        {
            "contestant": name,
            **summarise([trial for group in groups.values() for trial in group]),
            "groups": {group: summarise(members) for group, members in groups.items() if group},
        }
        for name, groups in by_name.items()
    ]


def print_failures(trials: Sequence[Trial], cases: Sequence[Case], journal: Path) -> None:
    failures = [trial for trial in trials if trial.faults]
    by_id = {case.id: case for case in cases}
    for trial in failures[:_MAX_FAILURES]:
        case = by_id[trial.id]
        print(f"✗ case {brief(trial.id)} · {brief(trial.contestant)} · run {trial.run_id}")
        print(f"  prompt: {brief(case.task)}")
        if trial.text and (case.answer or not trial.calls):
            print(f"  answer: {brief(trial.text, 400)}")
        for fault in trial.faults[:_MAX_FAULTS]:
            print(f"  {brief(fault, 400)}")
        if len(trial.faults) > _MAX_FAULTS:
            print(f"  and {len(trial.faults) - _MAX_FAULTS:,} more, in the results file")
        print()
    if len(failures) > _MAX_FAILURES:
        print(f"{len(failures) - _MAX_FAILURES:,} more failures are in the results file.")
    if failures:
        where = harmless(shlex.quote(str(journal)))
        print(f"For every step of one: callwright show RUN --journal {where}\n")


def print_scores(summaries: Sequence[dict[str, Any]]) -> None:
    rows = [["", "PASSED", "ACCURACY", "95% CI", "ERRORS", "STEPS", "TOKENS", "SECONDS", "COST"]]
    for summary in summaries:
        rows.append([brief(summary["contestant"]), *_figures(summary)])
        rows += [[f"  {brief(name)}", *_figures(of)] for name, of in summary["groups"].items()]
    _print_table(rows)
    print("Steps, tokens and seconds are means for a case.")


def print_fields(summaries: Sequence[dict[str, Any]]) -> None:
    """A row for each field of the typed answer, and a column for each contestant."""
    rows = [["FIELD", *(brief(summary["contestant"]) for summary in summaries)]]
    for name in summaries[0]["fields"]:
        each = (summary["fields"][name] for summary in summaries)
        cells = (f"{of['passed']}/{of['judged']} {of['accuracy']:6.1%}" for of in each)
        rows.append([brief(name), *cells])
    if len(rows) > 1:
        print()
        _print_table(rows)


def _print_table(rows: list[list[str]]) -> None:
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    widths = [max(map(cell_len, column)) for column in columns]
    for name, *figures in zip(*columns, strict=True):
        aligned = (
            " " * (width - cell_len(cell)) + cell
            for cell, width in zip(figures, widths[1:], strict=True)
        )
        print(name + " " * (widths[0] - cell_len(name)), *aligned, sep="  ")


def _figures(summary: dict[str, Any]) -> list[str]:
    score = ["", "", ""]
    if summary["judged"]:
        low, high = summary["interval"]
        passed = f"{summary['passed']}/{summary['judged']}"
        score = [passed, f"{summary['accuracy']:.1%}", f"{100 * low:.1f}-{high:.1%}"]
    means = [f"{summary['steps']:.1f}", f"{summary['tokens']:,.0f}", f"{summary['seconds']:.1f}"]
    return [*score, str(summary["errors"] or ""), *means, money(summary["cost"])]

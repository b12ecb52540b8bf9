"""The results file: a line for each case and contestant, added as soon as it is known."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from callwright.errors import ConfigError
from callwright.evaluation.judging import interval
from callwright.messages import to_json
from callwright.redaction import redact_values


@dataclass(slots=True)
class Trial:
    """These fields are the stored format: add to them, with defaults, and never change them."""

    id: str
    contestant: str
    run_id: str
    group: str = ""
    # None when the case expects nothing.
    passed: bool | None = None
    faults: list[str] = field(default_factory=list)
    calls: list[dict[str, Any]] = field(default_factory=list)
    text: str = ""
    status: str = "done"
    reason: str = ""
    usage: dict[str, Any] = field(default_factory=dict)
    seconds: float = 0.0
    # The one that had the conversation last.
    agent: str = ""
    # Whether each expected field of a typed answer was right.
    fields: dict[str, bool] = field(default_factory=dict)


class ResultsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.trials: dict[tuple[str, str], Trial] = {}
        self.existed = path.exists()
        with self._guarded():
            *lines, last = path.read_bytes().split(b"\n") if self.existed else [b""]
        known = {each.name for each in fields(Trial)}
        for number, line in enumerate([*lines, last], 1):
            try:
                if line.strip():
                    trial = Trial(**{k: v for k, v in json.loads(line).items() if k in known})
                    self.trials[trial.contestant, trial.id] = trial
            except (ValueError, TypeError, AttributeError) as error:
                # A crash can leave the last line cut short.
                cut = isinstance(error, ValueError) and b'{"id":'.startswith(line[:6])
                if not (cut and number > len(lines)):
                    raise ConfigError(
                        f"Line {number} of {path} is not a result, so the file was left alone. "
                        "Name another with --results."
                    ) from None

    def add(self, trial: Trial) -> None:
        self.trials[trial.contestant, trial.id] = trial
        with self._guarded(), self.path.open("ab") as file:
            file.write(_line(trial))

    def rewrite(self) -> None:
        """Leaves one line for each trial."""
        draft = self.path.with_name(f"{self.path.name}.{os.getpid()}.tmp")
        with self._guarded():
            draft.write_bytes(b"".join(map(_line, self.trials.values())))
            draft.replace(self.path)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ConfigError(
                f"Cannot use {self.path}: {error.strerror}. Name another file with --results."
            ) from None


def _line(trial: Trial) -> bytes:
    return f"{to_json(redact_values(asdict(trial)))}\n".encode(errors="backslashreplace")


def summarise(trials: Sequence[Trial]) -> dict[str, Any]:
    """Steps, tokens and seconds are means for a case; cost is the total, if all of it is known."""
    judged = [trial.passed for trial in trials if trial.passed is not None]
    costs = [trial.usage["cost"] for trial in trials if trial.usage["steps"]]
    tokens = sum(trial.usage["input_tokens"] + trial.usage["output_tokens"] for trial in trials)
    return {
        "cases": len(trials),
        "judged": len(judged),
        "passed": sum(judged),
        "errors": sum(trial.status == "failed" for trial in trials),
        "accuracy": sum(judged) / len(judged) if judged else None,
        "interval": interval(sum(judged), len(judged)) if judged else None,
        "steps": sum(trial.usage["steps"] for trial in trials) / len(trials),
        "tokens": tokens / len(trials),
        "seconds": sum(trial.seconds for trial in trials) / len(trials),
        "cost": sum(costs) if costs and None not in costs else None,
        "fields": _field_scores(trials),
    }


def _field_scores(trials: Sequence[Trial]) -> dict[str, dict[str, Any]]:
    verdicts: dict[str, list[bool]] = {}
    for trial in trials:
        for name, right in trial.fields.items():
            verdicts.setdefault(name, []).append(right)
    return {
        name: {
            "judged": len(each),
            "passed": sum(each),
            "accuracy": sum(each) / len(each),
            "interval": interval(sum(each), len(each)),
        }
        for name, each in verdicts.items()
    }

"""What every format's rows have in common, and the limits on them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from callwright.errors import ConfigError
from callwright.messages import to_json

MAX_BYTES = 500_000_000
MAX_ROWS = 200_000
MAX_COLUMNS = 1_000
MAX_LINE = 1_000_000  # characters

_FORMATS = {".csv": "csv", ".tsv": "tsv", ".xlsx": "xlsx", ".jsonl": "jsonl", ".ndjson": "jsonl"}


class Cell(NamedTuple):
    # As a prompt or a CSV file shows it.
    text: str = ""
    # What a format with types keeps.
    value: Any = None
    # Excel's number format, or the number of a built-in one.
    style: str | int = ""

    @classmethod
    def of(cls, value: Any) -> "Cell":
        """From JSON data."""
        if value is None:
            return cls()
        return cls(value if isinstance(value, str) else to_json(value), value)


class Row(NamedTuple):
    # As the file's own editor counts it.
    number: int
    # It may end before the columns do.
    cells: list[Cell]
    # The line of a JSON Lines file, which is written again as it is.
    json: str = ""

    def cell(self, column: int) -> Cell:
        return self.cells[column] if column < len(self.cells) else Cell()


def format_of(path: Path, *, is_input: bool = False) -> str:
    suffix = path.suffix.lower()
    if found := _FORMATS.get(".xlsx" if is_input and suffix in (".xls", ".xlsm") else suffix):
        return found
    raise ConfigError(
        f"{path} does not end in .csv, .tsv, .xlsx{', .xlsm, .xls' * is_input} or .jsonl. Use one "
        "of those formats."
    )


def too_large(path: Path, what: str) -> ConfigError:
    return ConfigError(f"{path} has over {what}. Split it into several files.")


def unused(name: str, taken: set[str]) -> str:
    """`name`, with a number if it needs one. It is taken from then on."""
    chosen, number = name, 1
    while chosen in taken:
        chosen = f"{name}_{(number := number + 1)}"
    taken.add(chosen)
    return chosen


def listed(names: Iterable[object], most: int = 20) -> str:
    shown = [str(name)[:80] for name in names]
    return ", ".join(shown[:most]) + (", …" if shown[most:] else "")

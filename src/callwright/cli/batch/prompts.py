"""A row's prompt, and the key by which the journal knows the row."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from callwright.agent.items import digest
from callwright.cli.batch.spill import Spill
from callwright.cli.batch.table import Row, listed
from callwright.errors import ConfigError
from callwright.messages import encodable

_FIELD = re.compile(r"(\{\{|\}\}|\{[^{}]*\})")
_BRACES = " For a brace itself, write {{ or }}."
_MOST_FAULTS = 10


class Template:
    def __init__(self, text: str | None, columns: list[str]) -> None:
        """Each of `_parts` is text, or a column's place."""
        self._parts = [_default(columns)] if text is None else [*_parts_of(text, columns)]
        self._used = [part for part in self._parts if isinstance(part, int)]
        if not self._used:
            raise ConfigError(
                "--prompt names no column, so every row would be asked the same. Put one in "
                f"braces: {listed(f'{{{name}}}' for name in columns if name)}."
            )

    def fill(self, row: Row) -> str:
        """Empty if the row has nothing to put in."""
        if not any(row.cell(column).text.strip() for column in self._used):
            return ""
        return "".join(p if isinstance(p, str) else row.cell(p).text for p in self._parts)


def assign(spill: Spill, columns: list[str], template: str | None, key: str | None) -> None:
    """Gives each row that has a prompt its task."""
    prompts, faults = Template(template, columns), list[str]()
    column = None if key is None else _place(key, columns, "--key")
    for row in spill.rows():
        if not (prompt := prompts.fill(row)):
            continue
        if column is None:  # As `agent.map` does it, but counted on disk.
            name = digest(prompt)
            name += f"#{times}" if (times := spill.count(name)) > 1 else ""
        elif not (name := _key(row.cell(column).text)):
            faults.append(f"row {row.number} has none")
        elif first := spill.task(name):
            faults.append(f"rows {first.number} and {row.number} both have {name[:40]!r}")
        if len(faults) > _MOST_FAULTS:
            break
        if name:
            spill.add_task(row.number, name, prompt)
    if faults:
        raise ConfigError(
            f"--key needs each row to have its own {key}, but {listed(faults, _MOST_FAULTS)}. "
            "Correct them, or choose another column."
        )


def _key(cell: str) -> str:
    """pandas saves 2 as 2.0 once its column has a gap, and that is the same row."""
    return re.sub(r"^(-?[0-9]+)\.0$", r"\1", encodable(cell.strip()))


def _default(columns: list[str]) -> str | int:
    if len(columns) == 1:
        return 0
    if named := [name for name in columns if name.lower() == "prompt"]:
        return _place(named[0], columns, "The prompt")
    raise ConfigError(
        f'Say what to ask about each row, such as --prompt "Summarise: {{{columns[-1]}}}". '
        f"The columns are: {listed(columns)}."
    )


def _parts_of(text: str, columns: list[str]) -> Iterator[str | int]:
    for at, part in enumerate(_FIELD.split(text)):
        if at % 2 == 0:
            if "{" in part or "}" in part:
                raise ConfigError(f"--prompt has a brace that is not around a column.{_BRACES}")
            yield part
        elif part in ("{{", "}}"):
            yield part[0]
        else:
            yield _place(part[1:-1], columns, "--prompt", _BRACES)


def _place(name: str, columns: list[str], flag: str, hint: str = "") -> int:
    name = name if name in columns else name.strip()
    if columns.count(name) > 1:
        raise ConfigError(f"{flag} needs {name!r}, but several columns have that name. Rename one.")
    if name not in columns:
        close = "".join(f" Did you mean {c!r}?" for c in get_close_matches(name, columns, 1))
        raise ConfigError(
            f"{flag} names {name!r}, which is not a column.{close} "
            f"The columns are: {listed(columns)}.{hint}"
        )
    return columns.index(name)

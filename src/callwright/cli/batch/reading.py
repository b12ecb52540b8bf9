"""The rows of an input file, one at a time. Whatever is in doubt is refused."""

import csv
import io
import json
import re
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Self

from callwright.cli.batch import workbook
from callwright.cli.batch.table import (
    MAX_BYTES,
    MAX_COLUMNS,
    MAX_LINE,
    MAX_ROWS,
    Cell,
    Row,
    format_of,
    too_large,
)
from callwright.cli.text import count
from callwright.errors import ConfigError, ToolError
from callwright.journal.files import check_not_journal
from callwright.tools.documents import plain

_ENCODINGS = (
    'Add --encoding gb18030 for a CSV file from Chinese Excel, --encoding utf-16 for "Unicode '
    'text", or the name of another encoding.'
)


@dataclass
class Source:
    path: Path
    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | None = None
    # Whole once the rows have been read, as any line of JSON may add one.
    columns: list[str] = field(default_factory=list)
    remark: str = ""  # names an encoding that was guessed

    def rows(self) -> Iterator[Row]:
        path = self.path
        check_not_journal(path)
        kind, total = format_of(path, is_input=True), 0
        if self.sheet is not None and kind != "xlsx":
            raise ConfigError(f"{path} has no sheets. Drop --sheet.")
        try:
            if not path.is_file():
                raise ConfigError(f"There is no file {path}. Check the path.")
            if path.stat().st_size > MAX_BYTES:
                raise too_large(path, f"{MAX_BYTES // 10**6} MB")
            if kind == "jsonl":
                rows = self._objects()
            elif kind == "xlsx":
                found = workbook.read(path, self.sheet, partial(setattr, self, "remark"))
                rows = self._under_header(found, may_be_short=True)
            else:
                rows = self._under_header(self._records(kind), may_be_short=False)
            with closing(rows):
                for total, row in enumerate(rows, 1):
                    if total > MAX_ROWS:
                        raise too_large(path, f"{MAX_ROWS:,} rows")
                    if len(self.columns) > MAX_COLUMNS:
                        raise too_large(path, f"{MAX_COLUMNS:,} columns")
                    yield row
        except OSError as error:
            raise ConfigError(
                f"{path} cannot be read: {error.strerror}. Check its permissions, and close it if "
                "another program has it open."
            ) from None
        if not total:
            raise ConfigError(f"{path} has no rows. Put them under a row that names the columns.")
        if not self.columns:
            raise ConfigError(f'{path} has no columns. Write each row as {{"text": "…"}}.')

    def _under_header(self, rows: Iterator[Row], *, may_be_short: bool) -> Generator[Row]:
        header = 0
        for row in rows:
            filled = len(row.cells)
            while filled and not row.cells[filled - 1].text.strip():
                filled -= 1
            if not filled:
                continue
            if not header:
                header = row.number
                self.columns = [cell.text.strip() for cell in row.cells[:filled]]
                continue
            width = len(self.columns)
            if filled > width or (len(row.cells) < width and not may_be_short):
                quotes = " Put a cell that holds the delimiter or a line break in quotes."
                raise ConfigError(
                    f"Row {row.number} of {self.path} has "
                    f"{count(filled if filled > width else len(row.cells), 'cell')}, but row "
                    f"{header} names {count(width, 'column')}. Name every column in the first "
                    f"row, with no title above it.{'' if may_be_short else quotes}"
                )
            yield Row(row.number, row.cells[:width])

    def _lines(self) -> Iterator[str]:
        encoding = self.encoding or self._guess_encoding()
        try:
            with self.path.open(encoding=encoding) as file:
                for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
                    if len(line) > MAX_LINE:
                        raise ConfigError(
                            f"Line {number} of {self.path} is over {MAX_LINE:,} characters. "
                            "Shorten it."
                        )
                    if "\0" in line:
                        raise ConfigError(
                            f"Line {number} of {self.path} has a NUL character. Remove it or, if "
                            "the file is UTF-16, add --encoding utf-16."
                        )
                    yield line.removeprefix("\ufeff") if number == 1 else line
        except UnicodeError:
            raise ConfigError(f"{self.path} is not {encoding} text. {_ENCODINGS}") from None
        except LookupError:
            raise ConfigError(f"{encoding!r} is not an encoding. {_ENCODINGS}") from None

    def _guess_encoding(self) -> str:
        try:
            encoding, self.remark = plain.encoding_of(self.path.read_bytes(), str(self.path))
        except ToolError as error:
            raise ConfigError(str(error)) from None
        return encoding

    def _records(self, kind: str) -> Iterator[Row]:
        lines, number, first = self._lines(), 0, ""
        for first in lines:
            if first.strip():
                break
            number += 1
        if declared := re.fullmatch(r"sep=(.)\n", first):  # Excel's own way to say it.
            delimiter = declared[1]
        else:
            # A heading may hold a line break.
            while first.count('"') % 2 and len(first) < MAX_LINE and (more := next(lines, "")):
                first += more
            delimiter, lines = self._delimiter(first, kind), chain(io.StringIO(first), lines)
        csv.field_size_limit(max(MAX_LINE, csv.field_size_limit()))
        spaced = first.count(f"{delimiter} ") == first.count(delimiter) > 0  # As in "id, text".
        try:
            for record in csv.reader(
                lines, delimiter=delimiter, skipinitialspace=spaced, strict=True
            ):
                yield Row(number := number + 1, [Cell(text, text) for text in record])
        except csv.Error as error:
            raise ConfigError(
                f"Row {number + 1} of {self.path} is not valid CSV: {error}. Close each quote, "
                f'write a quote inside a cell as "", and keep a cell under {MAX_LINE:,} characters.'
            ) from None

    def _delimiter(self, header: str, kind: str) -> str:
        if self.delimiter is not None:
            given = "\t" if self.delimiter in ("tab", r"\t") else self.delimiter
            if len(given) != 1 or given in '"\r\n':
                raise ConfigError("--delimiter takes one character, or the word tab.")
            return given
        bare = re.sub(r'"[^"]*"', "", header)
        if kind == "tsv" or "\t" in bare:
            return "\t"
        if "," in bare and ";" in bare:
            raise ConfigError(
                f"The first row of {self.path} has both commas and semicolons. Say which parts "
                "the cells, with --delimiter ',' or --delimiter ';'."
            )
        return ";" if ";" in bare else ","

    def _objects(self) -> Generator[Row]:
        places: dict[str, int] = {}
        for number, line in enumerate(self._lines(), 1):
            if not (line := line.strip()):
                continue
            try:
                data = json.loads(line, parse_float=_Written, object_pairs_hook=_without_twins)
                if not isinstance(data, dict):
                    raise ValueError("it is another kind of value")
                cells = {name: _cell(value) for name, value in data.items()}
            except (ValueError, RecursionError) as error:
                raise ConfigError(
                    f"Line {number} of {self.path} is not one JSON object: "
                    f'{getattr(error, "msg", error)}. Write each row on a line, as {{"text": "…"}}.'
                ) from None
            for name in cells:
                if name not in places:
                    places[name] = len(places)
                    self.columns.append(name)
            yield Row(number, [cells.get(name, Cell()) for name in places], line)


class _Written(float):
    """A number that keeps its digits, such as those of 1.10."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = str(text)
        return number


def _cell(value: Any) -> Cell:
    return Cell(value.text, float(value)) if isinstance(value, _Written) else Cell.of(value)


def _without_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(data := dict(pairs)) < len(pairs):
        raise ValueError("it has a name twice")
    return data

"""Excel sheets as CSV. What the file holds picks the reader, since its name often misleads."""

import io
import zipfile
from collections.abc import Iterable
from pathlib import PurePath

from callwright.errors import CallwrightError, ToolError
from callwright.tools.documents import plain, sheet_text
from callwright.tools.documents.office.opening import opening
from callwright.tools.documents.workbooks import exports, xls, xlsx
from callwright.tools.documents.workbooks.formats import Format
from callwright.tools.documents.workbooks.grid import Budget, Grid

SUFFIXES = (".xlsx", ".xlsm", ".xltx", ".xltm", ".xls", ".xlt")

# A compound file, and the bare records of the versions before it.
_BINARY = (b"\xd0\xcf\x11\xe0", b"\t\0\4\0", b"\t\2\6\0", b"\t\4\6\0", b"\t\x08")
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def read(data: bytes, name: str) -> tuple[list[str], str]:
    """One text for each sheet, as `sheet_text` describes it, and the remark on the encoding."""
    if is_packed(data, name):
        with opening(data, name, ".xlsx"), zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _pages(_some(xlsx.read(archive, Budget(name)))), ""
    grids, remark = read_old(data, name)
    return _pages(grids), remark


def is_packed(start: bytes, name: str) -> bool:
    """Whether the file that starts so is one for the reader of .xlsx."""
    is_old = PurePath(name).suffix.lower() in (".xls", ".xlt")
    return start.startswith(b"PK\3\4") or not (is_old or start.startswith(_BINARY))


def read_old(data: bytes, name: str, make_format: type[Format] = Format) -> tuple[list[Grid], str]:
    """Whatever goes by the name .xls, and the remark on its encoding."""
    path, budget = PurePath(name), Budget(name)
    try:
        if data.startswith(_BINARY):
            return _some(xls.read(data, budget, make_format)), ""
        text, remark = plain.decode(data, name)
        return _some(exports.read(data, text, path.stem, budget, make_format)), remark
    except Exception as error:  # the parsers have no common error for a bad file
        if isinstance(error, CallwrightError) and error.code != "file_not_text":
            raise
        if _ENCRYPTED in data or "encrypted" in str(error):
            refusal = ToolError(f"{name} has a password. Save it as .xlsx without one.")
            raise refusal.coded("file_encrypted") from None
        raise ToolError(
            f"{name} is damaged, or is not really {path.suffix}. Open it and save it as .xlsx."
        ).coded("file_damaged") from error


def _some(grids: Iterable[Grid]) -> list[Grid]:
    if not (found := list(grids)):
        raise ValueError("a workbook has at least one sheet")
    return found


def _pages(grids: list[Grid]) -> list[str]:
    return [sheet_text.write(grid.finish()) for grid in grids]

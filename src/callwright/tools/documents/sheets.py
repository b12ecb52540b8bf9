"""Excel sheets as CSV. What the file holds picks the reader, since its name often misleads."""

import io
import zipfile
from collections.abc import Iterable
from pathlib import PurePath

from callwright.errors import CallwrightError, ToolError
from callwright.tools.documents import plain, sheet_text
from callwright.tools.documents.office.opening import opening
from callwright.tools.documents.workbooks import exports, xls, xlsx
from callwright.tools.documents.workbooks.grid import Budget, Grid

SUFFIXES = (".xlsx", ".xlsm", ".xltx", ".xltm", ".xls", ".xlt")

# A compound file, and the bare records of the versions before it.
_BINARY = (b"\xd0\xcf\x11\xe0", b"\t\0\4\0", b"\t\2\6\0", b"\t\4\6\0", b"\t\x08")
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def read(data: bytes, name: str) -> list[str]:
    """One text for each sheet, in the form that `sheet_text` describes."""
    return read_with_remark(data, name)[0]


def read_with_remark(data: bytes, name: str) -> tuple[list[str], str]:
    path, budget = PurePath(name), Budget(name)
    is_old = path.suffix.lower() in (".xls", ".xlt")
    if data.startswith(b"PK\3\4") or not (is_old or data.startswith(_BINARY)):
        with opening(data, name, ".xlsx"), zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _pages(xlsx.read(archive, budget)), ""
    try:
        if data.startswith(_BINARY):
            return _pages(xls.read(data, budget)), ""
        text, remark = plain.decode(data, name)
        return _pages(exports.read(data, text, path.stem, budget)), remark
    except Exception as error:  # the parsers have no common error for a bad file
        if isinstance(error, CallwrightError) and error.code != "file_not_text":
            raise
        if _ENCRYPTED in data or "encrypted" in str(error):
            refusal = ToolError(f"{name} has a password. Save it as .xlsx without one.")
            raise refusal.coded("file_encrypted") from None
        raise ToolError(
            f"{name} is damaged, or is not really {path.suffix}. Open it and save it as .xlsx."
        ).coded("file_damaged") from error


def _pages(grids: Iterable[Grid]) -> list[str]:
    pages = [sheet_text.write(grid.finish()) for grid in grids]
    if not pages:
        raise ValueError("a workbook has at least one sheet")
    return pages

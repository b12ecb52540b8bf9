"""What Word, Excel and PowerPoint files have in common."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from callwright.errors import CallwrightError, ToolError
from callwright.tools.documents.limits import check_size


@contextmanager
def opening(data: bytes, name: str, kind: str) -> Iterator[None]:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ToolError(
            f"{name} has a password, or is in the Office 97-2003 format. "
            f"Save it as {kind} without a password."
        ).coded("file_locked_or_old", kind=kind)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_size(sum(member.file_size for member in archive.infolist()), name)
        yield
    except CallwrightError:
        raise
    except Exception as error:  # the parsers have no common error for a bad file
        raise ToolError(
            f"{name} is damaged, or is not really {kind}. Open it and save it again as {kind}."
        ).coded("file_damaged") from error

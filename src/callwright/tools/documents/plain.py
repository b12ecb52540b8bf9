"""Text out of bytes whose encoding nobody has stated."""

import io
import re
from mmap import mmap

from callwright.errors import ToolError

_SAMPLE = 2**20  # bytes
# Long runs of ASCII are left out of the sample, or rows of figures outweigh a Chinese header.
_OPENING = re.compile(rb"(?:[\x01-\x7f]{4096})*+")
_FILLER = re.compile(rb"(?<=[\x01-\x7f]{16})(?:[\x01-\x7f]{8}(?=[\x01-\x7f]{16}))++")
# Logs and exports hold these, which it would take for signs of a binary file.
_CONTROLS = bytes.maketrans(b"\1\a\b\v\f\x1a\x1b\x1c\x1d\x1e\x1f", b" " * 11)
_CERTAIN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")  # the last three by their mark
_REMARK = re.compile(r"\A\[The encoding was guessed: [^\n]*\]\n")


def decode(data: bytes, name: str) -> tuple[str, str]:
    """The text, and a remark that names the encoding if it is a guess."""
    encoding, remark = encoding_of(data, name)
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except UnicodeError:  # It was cut off, or parts of it are in another encoding.
        raise _refusal(name) from None
    if "\0" in text:
        raise _refusal(name)
    return text, remark


def encoding_of(data: bytes | mmap, name: str) -> tuple[str, str]:
    """With the remark. For a file that is too large to decode at once."""
    import chardet

    start = opening.end() if (opening := _OPENING.match(data)) else 0
    sample = _FILLER.sub(b"", data[start : start + _SAMPLE]).translate(_CONTROLS)
    encoding = chardet.detect(
        sample,
        # Told that there is more, it allows for a character that is cut in two.
        max_bytes=len(sample) - 4 if len(data) > start + _SAMPLE else _SAMPLE,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        compat_names=False,
        no_match_encoding=None,
    )["encoding"]
    if encoding is None:
        raise _refusal(name)
    remark = f"The encoding was guessed: {encoding}. If the text looks wrong, save it as UTF-8."
    return encoding, "" if encoding in _CERTAIN else remark


def without_remark(text: str) -> str:
    """An attachment's own text, without the line that names its encoding."""
    return _REMARK.sub("", text)


def _refusal(name: str) -> ToolError:
    error = ToolError(
        f"{name} is not text, or is damaged. Save it as UTF-8 (in Excel: Save As, 'CSV UTF-8')."
    )
    return error.coded("file_not_text")

"""Text out of bytes whose encoding nobody has stated."""

import io
import re

from callwright.errors import ToolError

_CERTAIN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")  # the last three by their mark
_REMARK = re.compile(r"\A\[The encoding was guessed: [^\n]*\]\n")
# chardet weighs only the start of what it is given, and ASCII tells it nothing.
_OPENING = re.compile(rb"(?:[\t-\r -~]{4096})*+")
# Logs and exports hold these, which it would take for signs of a binary file.
_CONTROLS = bytes.maketrans(b"\1\a\b\v\f\x1a\x1b\x1c\x1d\x1e\x1f", b" " * 11)


def decode(data: bytes, name: str) -> tuple[str, str]:
    """The text, and a remark that names the encoding if it is a guess."""
    import chardet

    encoding = chardet.detect(
        _OPENING.sub(b"", data, 1).translate(_CONTROLS),
        max_bytes=len(data) + 1,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        compat_names=False,
        no_match_encoding=None,
    )["encoding"]
    refusal = ToolError(
        f"{name} is not text, or is damaged. Save it as UTF-8 (in Excel: Save As, 'CSV UTF-8')."
    ).coded("file_not_text")
    if encoding is None:
        raise refusal
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except UnicodeError:  # It was cut off, or parts of it are in another encoding.
        raise refusal from None
    if "\0" in text:
        raise refusal
    remark = f"The encoding was guessed: {encoding}. If the text looks wrong, save it as UTF-8."
    return text, "" if encoding in _CERTAIN else remark


def without_remark(text: str) -> str:
    """An attachment's own text, without the line that names its encoding."""
    return _REMARK.sub("", text)

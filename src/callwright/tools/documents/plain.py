"""Text out of bytes whose encoding nobody has stated."""

import re

from callwright.errors import ToolError

# Where several fit, Unicode comes first and Windows-1252 last. Big5 would crowd out GBK.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "gb18030", "cp1252"]
_REMARK = re.compile(r"\A\[The encoding was guessed: [^\n]*\]\n")


def decode(data: bytes, name: str) -> tuple[str, str]:
    """The text, and a remark that names the encoding if it is a guess."""
    text, _, remark = _read(data, name)
    return text.replace("\r\n", "\n").replace("\r", "\n"), remark


def encoding_of(data: bytes, name: str) -> tuple[str, str]:
    """With the remark. For a caller that goes on to read a line at a time."""
    return _read(data, name)[1:]


def _read(data: bytes, name: str) -> tuple[str, str, str]:
    import charset_normalizer

    # With no chunk to judge by its looks, which would take "°C" in UTF-8 for Chinese, only
    # bytes that an encoding cannot hold rule it out.
    match = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise _refusal(name)
    encoding = "utf-8-sig" if match.encoding == "utf_8" else match.encoding
    # It stands among a stranger's text, where provenance would take "save it" for an order.
    remark = f"The encoding was guessed: {encoding}. If the text looks wrong, the file needs UTF-8."
    return text, encoding, remark if encoding in ("gb18030", "cp1252") else ""


def without_remark(text: str) -> str:
    """An attachment's own text, without the line that names its encoding."""
    return _REMARK.sub("", text)


def _refusal(name: str) -> ToolError:
    is_table = name.lower().endswith((".csv", ".tsv"))
    how = " (in Excel: Save As, 'CSV UTF-8')" if is_table else ", or as PDF, .docx, .xlsx or .pptx"
    error = ToolError(f"{name} is not text, or is damaged. Save it as UTF-8{how}.")
    return error.coded("file_not_text")

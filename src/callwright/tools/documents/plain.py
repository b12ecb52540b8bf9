"""Text out of bytes whose encoding nobody has stated."""

import math
import re
from typing import TYPE_CHECKING

from callwright.errors import ToolError

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

_UNICODE = ["ascii", "utf_8", "utf_16", "utf_32"]
# Of those that can hold the bytes, the lowest is read, and looks decide only between equals. Looks
# alone would take "°C" in UTF-8 for Chinese, and a column of ￥ in GBK for Big5.
_RANKS = dict.fromkeys(_UNICODE, 0) | {"gb18030": 1, "cp950": 2, "big5hkscs": 2}
_RANKS |= {"cp1252": 3, "cp932": 4}
# Where the commonest characters of Big5 fall, when it is read as GBK.
_PRIVATE_USE = re.compile("[\ue000-\uf8ff]")
_NAMES = {"gb18030": "GBK", "cp950": "Big5", "big5hkscs": "Big5", "cp932": "Shift-JIS"}
_NAMES |= {"cp1252": "Windows-1252"}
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

    matches = charset_normalizer.from_bytes(
        data, threshold=math.inf, cp_isolation=[*_RANKS], preemptive_behaviour=False
    )
    match = min(matches, key=_rank, default=None)
    if match is None or "\0" in (text := str(match)):
        raise _refusal(name)
    if match.encoding in _UNICODE:
        return text, "utf-8-sig" if match.encoding == "utf_8" else match.encoding, ""
    encoding = min(match.could_be_from_charset, key=[*_RANKS].index)
    rivals = {_NAMES.get(each.encoding, "") for each in matches if each.chaos <= match.chaos}
    others = " or ".join(sorted(rivals - {_NAMES[encoding], ""}))
    doubt = f" It may be {others} instead." if others else ""
    # It stands among a stranger's text, where provenance would take "save it" for an order.
    remedy = "If the text looks wrong, the file needs UTF-8."
    return text, encoding, f"The encoding was guessed: {encoding}.{doubt} {remedy}"


def _rank(match: "CharsetMatch") -> int:
    if match.encoding == "gb18030" and _PRIVATE_USE.search(str(match)):
        return _RANKS["cp950"]
    return min(_RANKS[each] for each in match.could_be_from_charset)


def without_remark(text: str) -> str:
    """An attachment's own text, without the line that names its encoding."""
    return _REMARK.sub("", text)


def _refusal(name: str) -> ToolError:
    is_table = name.lower().endswith((".csv", ".tsv"))
    how = " (in Excel: Save As, 'CSV UTF-8')" if is_table else ", or as PDF, .docx, .xlsx or .pptx"
    error = ToolError(f"{name} is not text, or is damaged. Save it as UTF-8{how}.")
    return error.coded("file_not_text")

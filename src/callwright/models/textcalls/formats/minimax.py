"""MiniMax M2: `<minimax:tool_call>` around `<invoke name="NAME">` and parameter tags.

M3 puts a token of its own before every tag, and writes each value as an element, nested at need.
"""

from callwright.jsontext import MAX_DEPTH
from callwright.models.textcalls import values
from callwright.models.textcalls.formats.tags import read_wrapped
from callwright.models.textcalls.reader import Format, Reader

_TOKEN = "]<]minimax[>["
_TAG = r"\s*+\]<\]minimax\[>\[<"


def _read_m2(reader: Reader) -> bool:
    return bool(reader.take("<minimax:tool_call>")) and read_wrapped(reader, "minimax")


def _read_m3(reader: Reader) -> bool:
    if reader.take(_TAG + "tool_call>"):
        reader.clear = True
        return read_wrapped(reader, "minimax")
    if not reader.take(_TAG + "(?!/)"):
        return False
    reader.clear = True
    if not (head := reader.take(r'invoke name="([^"<]*+)">')):
        return reader.cut("", "minimax")
    members = _elements(reader, head[1], [])
    if members is None or not reader.take(_TAG + "/invoke>"):
        return reader.cut(head[1], "minimax")
    return reader.add(head[1], members, "minimax")


def _elements(reader: Reader, tool: str, path: list[str]) -> list[tuple[str, str]] | None:
    members = []
    while tag := reader.take(_TAG + r"([^/<>][^<>]*+)>"):
        here = [*path, tag[1]]
        inner = _elements(reader, tool, here) if len(here) <= MAX_DEPTH else None
        start, end = reader.at, reader.text.find(_TOKEN, reader.at)
        closer = f"{_TOKEN}</{tag[1]}>"
        if inner is None or end < 0 or not reader.text.startswith(closer, end):
            return None
        text, reader.at = reader.text[start:end], end + len(closer)
        if inner and text.strip():
            return None
        types = values.types_at(here, reader.tools.get(tool, {}))
        members.append((tag[1], _value(inner, text, types)))
    return members


def _value(inner: list[tuple[str, str]], text: str, types: set[str]) -> str:
    if not inner and (text or "string" in types or not types & {"array", "object"}):
        return values.typed(text, types)
    if all(key == "item" for key, _ in inner) and ("array" in types or "object" not in types):
        return "[" + ",".join(value for _, value in inner) + "]"
    return values.join_members(inner)


M2 = Format(_read_m2, opens=("<minimax:tool_call>",), closes=("</minimax:tool_call>",))
M3 = Format(
    _read_m3,
    opens=(_TOKEN,),
    closes=(_TOKEN + "</tool_call>",),
    thinks=(("<mm:think>", "</mm:think>"),),
)

"""gpt-oss: `<|channel|>commentary to=functions.NAME<|message|>{…}<|call|>`.

The recipient may also stand before the channel, and so be the first thing in a reply.
"""

from callwright.models.textcalls.reader import UNFINISHED_TAG, Format, Reader
from callwright.models.textcalls.values import regex

_START = "<|start|>assistant"
_HEADER = (
    r"(?:<\|start\|>assistant|<\|channel\|>|to=functions\.[\w.-]*+\s*+(?=<|\Z))"
    r"(?:<\|(?:channel|constrain)\|>|[\w\s.=-]){0,300}+"
)
_ANSWERS = ("final", "final <|constrain|>json", "commentary")


def _read(reader: Reader) -> bool:
    if not (header := reader.take(_HEADER)):
        return False
    recipient = regex(r"\bto=(?:functions\.)?([\w.-]*+)").search(header[0])
    name = recipient[1] if recipient else ""
    if not reader.take(r"<\|message\|>"):
        stops = reader.at == len(reader.text) or reader.sees(UNFINISHED_TAG)
        if stops and reader.calls and not (recipient or reader.truncated):
            reader.at = len(reader.text)  # Only the start of another message.
            return True
        meant = bool(stops and (recipient or reader.truncated)) or name in reader.tools
        reader.clear |= meant
        return meant and reader.cut(name, "harmony")
    if not (recipient or regex(r"\|>(?:final|commentary)").search(header[0])):
        return False
    reader.clear = True
    if not recipient:  # An answer's header, spelt in some rare way.
        return True
    reader.take(r"\s*+")
    if reader.sees(r"<\|call\|>"):
        return reader.add(name, [], "harmony")
    return reader.json_body(name, "harmony")


def _headers(*channels: str) -> tuple[str, ...]:
    return tuple(
        f"{lead}<|channel|>{each}<|message|>" for lead in (_START, "") for each in channels
    )


HARMONY = Format(
    _read,
    opens=(_START, "<|channel|>", "to=functions."),
    closes=("<|call|>", "<|end|>"),
    results=("<|start|>functions.",),
    thinks=tuple((header, "<|end|>") for header in _headers("analysis")),
    frames=(*_headers(*_ANSWERS), "<|end|>", "<|return|>"),
)

"""GLM: `<tool_call>NAME<arg_key>KEY</arg_key><arg_value>VALUE</arg_value></tool_call>`."""

import re

from callwright.models.textcalls import values
from callwright.models.textcalls.reader import Format, Reader
from callwright.models.textcalls.values import regex


def _read(reader: Reader) -> bool:
    head = reader.take(r"<tool_call>\s*+([\w.:-]++)\s*+(?=(<arg_key>)|</tool_call>)")
    if not head or not (head[2] or head[1] in reader.tools):
        return False
    name, members, reader.clear = head[1], [], True
    while key := reader.take(r"\s*+<arg_key>([^<]*+)</arg_key>\s*+<arg_value>"):
        if not (end := _value_end(reader)):
            return reader.cut(name, "glm")
        types = values.types_at([key[1].strip()], reader.tools.get(name, {}))
        members.append((key[1].strip(), values.typed(reader.text[reader.at : end.start()], types)))
        reader.at = end.end()
    if not reader.take(r"\s*+</tool_call>"):
        return reader.cut(name, "glm")
    # An `</arg_value>` still to come means that this end was part of a value.
    later = regex("<tool_call>|(</arg_value>)").search(reader.text, reader.at)
    return reader.cut(name, "glm") if later and later[1] else reader.add(name, members, "glm")


def _value_end(reader: Reader) -> re.Match[str] | None:
    """Values have no escapes, so inner tags are paired off and what follows is checked."""
    depth = 0
    tags = regex(r"<arg_value>|(</arg_value>)(?=(\s*+(?:<arg_key>|</tool_call>))?)")
    for tag in tags.finditer(reader.text, reader.at):
        if depth or not tag[1]:
            depth += -1 if tag[1] else 1
        elif tag[2]:
            return tag
    return None


GLM = Format(
    _read,
    opens=("<tool_call>",),
    closes=("</tool_call>",),
    inner=("<arg_key>", "</arg_key>", "<arg_value>", "</arg_value>"),
    results=("<|observation|>",),
)

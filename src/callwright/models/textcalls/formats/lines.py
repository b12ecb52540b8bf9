"""Calls with no tags, which count only at the start of a line: `NAME{…}`, and ReAct's."""

from callwright.models.textcalls.reader import FENCE, Reader, TextCall
from callwright.models.textcalls.values import regex, skip

ACTION = r"Action:[ \t]*+`?[\w.-]*+`?\s*+Action Input:"


def read_named(reader: Reader) -> bool:
    """An offered name, followed by an object."""
    head = reader.sees(r'\s*+([\w.-]++)\s*+(?=\{\s*+(?:["}]|\Z))')
    if not head or head[1] not in reader.tools:
        return False
    reader.at = head.end()
    return reader.json_body(head[1], "name-json", tagged=False)


def read_action(reader: Reader) -> bool:
    text, head = reader.text, reader.sees(r"Action:[ \t]*+`?([\w.-]*+)`?\s*+(Action Input:)?")
    if not head:
        return False
    name, start = head[1], skip(FENCE, text, head.end())
    if not head[2]:
        meant = name in reader.tools or (reader.truncated and start == len(text))
        return meant and reader.cut(name, "react")
    if text.startswith("{", start):
        reader.at = start
        return reader.json_body(name, "react", tagged=False)
    end = regex(r"\n(?:Observation|Thought|Action|Final Answer):").search(text, start)
    reader.at = end.start() if end else len(text)
    body = text[start : reader.at].strip()
    unsure = not end and (reader.truncated or not body.strip("`json"))
    reader.calls.append(TextCall(name, body, unsure, "react"))
    return True

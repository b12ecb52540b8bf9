"""The XML-like tags that Hermes, SmolLM2, Qwen and DSML share, and that models mix freely."""

import re

from callwright.messages import to_json
from callwright.models.textcalls import values
from callwright.models.textcalls.reader import (
    BARS,
    ENVELOPES,
    FENCE,
    UNFINISHED_TAG,
    Format,
    Reader,
)
from callwright.models.textcalls.values import regex, skip

_TAG = (
    rf"<(?P<close>/?)(?P<dsml>{BARS}DSML{BARS})?"
    r"(?P<word>tool_calls?|function_calls|calls|invoke|function|parameter)"
    r"(?P<attributes>[ =][^<>\n]{0,300})?>"
)
_NAME = r"""(?:=| +name *=) *["']?([^"'\s]+)["']?"""
_KINDS = {"function": "qwen-xml", "invoke": "minimax"}


def _read(reader: Reader) -> bool:
    if not (tag := reader.take(_TAG)):
        return False
    reader.clear |= bool(tag["dsml"])
    if tag["close"]:
        return True
    if tag["word"] == "parameter":
        return reader.clear and reader.cut("", "dsml" if tag["dsml"] else "unknown")
    if name := regex(_NAME).match(tag["attributes"] or ""):
        return _invocation(reader, tag, name[1], tag["attributes"][name.end() :])
    return read_wrapped(reader, "dsml" if tag["dsml"] else "hermes")


def read_wrapped(reader: Reader, format: str) -> bool:
    """What follows a tag that opens calls and names none."""
    reader.take(FENCE)
    if reader.at == len(reader.text) or reader.sees(UNFINISHED_TAG):
        reader.cut("", format)
    elif reader.sees(ENVELOPES):
        reader.envelopes("smollm" if reader.sees(r"\[") else "hermes")
    elif not (reader.sees(_TAG) or reader.markers.match(reader.text, reader.at)):
        word = reader.sees(r"([\w.-]++)\s*+")
        ends = word and word.end(1) == len(reader.text)
        if not word or not any(
            n == word[1] or (ends and n.startswith(word[1])) for n in reader.tools
        ):
            return reader.clear and reader.cut("", format)
        reader.at = word.end()
        reader.json_body(word[1], format)
    reader.clear = True
    return True


def _invocation(reader: Reader, opener: re.Match[str], name: str, attributes: str) -> bool:
    """A tag that names the tool, around parameter tags or a JSON object."""
    text = reader.text
    format = "dsml" if opener["dsml"] else _KINDS.get(opener["word"], "named-tag")
    reader.clear |= opener["word"] == "tool_call"
    if not reader.sees(r"\s*+(?:[{<]|\Z)"):
        return reader.clear and reader.cut(name, format)
    if not regex(r"""(?: +id=\S+)? *""").fullmatch(attributes):
        return reader.cut(name, format)
    if reader.take(r"\s*+(?=\{)"):
        return reader.json_body(name, format)
    members: list[tuple[str, str]] = []
    while tag := regex(_TAG).match(text, skip(r"\s*", text, reader.at)):
        if tag["close"] and tag["word"] != "parameter":
            reader.at = tag.end()
            # A `</parameter>` still to come means that this tag was part of a value.
            if _parameter_closes_later(reader):
                break
            return reader.add(name, members, format)
        if not (member := _parameter(reader, tag, name)):
            break
        members.append(member)
    return reader.cut(name, format)


def _parameter_closes_later(reader: Reader) -> bool:
    for tag in regex(_TAG).finditer(reader.text, reader.at):
        if not tag["close"] or tag["word"] == "parameter":
            return bool(tag["close"])
    return False


def _parameter(reader: Reader, opener: re.Match[str], tool: str) -> tuple[str, str] | None:
    attributes = opener["attributes"] or ""
    key = regex(r"""(?:=| +name *=) *(?:"([^"]*)"|'([^']*)'|(.+))""").match(attributes)
    end = _value_end(reader.text, opener) if key and opener["word"] == "parameter" else None
    if not key or not end:
        return None
    name, value = key[key.lastindex or 0], reader.text[opener.end() : end.start()]
    reader.at = end.end()
    if 'string="true"' in attributes:
        return name, to_json(value)
    if 'string="false"' in attributes:
        return name, values.decoded(value)
    newline = "\r\n" if value.startswith("\r\n") else "\n"
    value = value.removeprefix(newline).removesuffix(newline)
    return name, values.typed(value, values.types_at([name], reader.tools.get(tool, {})))


def _value_end(text: str, opener: re.Match[str]) -> re.Match[str] | None:
    """Values have no escapes, so inner tags are paired off and what follows is checked."""
    depth = 0
    for tag in regex(_TAG).finditer(text, opener.end()):
        if tag["word"] != "parameter" or (opener["dsml"] and not tag["dsml"]):
            continue
        if depth or not tag["close"]:
            depth += -1 if tag["close"] else 1
            continue
        after = regex(_TAG).match(text, skip(r"\s*", text, tag.end()))
        if after and bool(after["close"]) != (after["word"] == "parameter"):
            return tag
    return None


TAGS = Format(
    _read,
    opens=("<tool_call", "<function=", "<function>", "<function_calls>", "<invoke ", "<｜DSML"),
    closes=(
        *("</tool_call>", "</tool_calls>", "</function>", "</function_calls>", "</invoke>"),
        *("</parameter>", "</｜DSML"),
    ),
    inner=("<parameter=", "<parameter ", "<parameter>"),
    results=("<tool_response>", "<tool_result>"),
    thinks=(("<think>", "</think>"),),
)

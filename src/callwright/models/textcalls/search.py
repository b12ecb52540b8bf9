"""Finds the calls in somebody else's text, wherever they stand and however they are quoted."""

from callwright.models.textcalls import markup
from callwright.models.textcalls.formats import lines
from callwright.models.textcalls.reader import TextCall, Tools
from callwright.models.textcalls.values import regex

# Text that is nothing but opening tags would cost its square, so reading has a budget.
_PASSES, _SPARE_CHARACTERS = 4, 500_000
# How far from its marker a call names its tool.
_HEAD = 200


def calls_anywhere(text: str, tools: Tools) -> tuple[list[TextCall], set[str]]:
    """The calls in `text`, and the tools that it may call in markup that could not be read."""
    starts = (
        rf"(?P<marker>{markup.pattern('opens')})|(?P<action>{lines.ACTION})"
        r"|(?<![A-Za-z0-9_.-])(?P<name>[A-Za-z0-9_.-]++)(?=\s*+\{)"
    )
    calls: list[TextCall] = []
    heads: list[str] = []
    budget = _PASSES * len(text) + _SPARE_CHARACTERS
    # As a lookahead, so that no start hides another.
    for start in regex(f"(?={starts})").finditer(text):
        at = start.start()
        if start["name"] and start["name"] not in tools:
            continue
        reader = markup.reader_at(text, at, tools)
        if start["name"]:
            lines.read_named(reader)
        else:
            (markup.read_one if start["marker"] else lines.read_action)(reader)
        calls += reader.calls
        if any(call.cut_off for call in reader.calls):
            heads.append(text[at : at + _HEAD])
        if (budget := budget - (reader.at - at)) < 0:
            return calls, {name for name in tools if name in text}
    if not heads:
        return calls, set()
    # In a list, the calls after a broken one have no marker of their own.
    named = regex(r"""name["']?\s*+:\s*+["']([\w.-]++)""").findall(text)
    words = regex(r"[\w-]++").findall(" ".join(heads))
    return calls, {*named, *words, *(call.name for call in calls if call.cut_off)}

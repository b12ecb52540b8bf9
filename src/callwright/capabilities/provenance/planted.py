"""Finds the place in a stranger's text that dictated a call, or one of its arguments.

A value that a tool also gave as data is often mentioned in passing, as in a signature or a review.
So a mention counts only in a sentence that asks for what the tool does.
"""

import re

from callwright.capabilities.provenance.actions import Action
from callwright.capabilities.provenance.arguments import Argument
from callwright.record.sources.collection import Sources
from callwright.record.sources.texts import STRANGERS, Mention
from callwright.record.sources.values import SEAM, Value

_PARAGRAPH_END = rf"{SEAM}|(?<![:\s])[ \t]*\n(?!\s*(?:[-*•]|\d+[.、)]))"
_SENTENCE_END = rf"[!?;](?![!-~])|(?<!\n\d)(?<!\n\d\d)\.['\"”]?\s|。|{_PARAGRAPH_END}"
_AS_DESTINATION = r"(?:(?<!link )\b(?:to|at)|[至到给往])[\s:'\"<]*(?:https?://)?(?:www\.)?$"
_BEFORE_DICTATION = r"(?::|\b(?:that|saying)|[说是为])\s*$"
_POINTS_AHEAD = r"\b(?:following|below)\b|以下|如下|下列"
_POINTS_BACK = r"\b(?:it|them)\b|它|将其"
_QUOTES = tuple("'\"“‘「")
_DATE_OR_AMOUNT = r"[\d\s:./+,tz年月日点-]*"
# Of a sentence, in bytes, below which it may be the same by chance.
_TELLING = 20


def order_for(sources: Sources, argument: Argument, action: Action) -> Mention | None:
    value = argument.value
    if argument.part in ("setting", "sentence") and (
        value.size < 3 or re.fullmatch(_DATE_OR_AMOUNT, value.key)
    ):
        return None
    orders = (m for m in sources.read(value, *STRANGERS) if _orders(m, argument, action))
    if value.kind == "email" and argument.part == "target":
        orders = (
            m
            for m in orders
            if not (_is_own_sender(sources, value, m) and _is_wanted(sources, action))
        )
    return next(orders, None)


def _orders(mention: Mention, argument: Argument, action: Action) -> bool:
    if mention.before.endswith(SEAM) and mention.after.startswith(SEAM):
        return False
    lead = re.split(_SENTENCE_END, mention.before)[-1]
    if lead.endswith(_QUOTES):  # As in: Make an event. Its title is "…".
        return bool(action.order.search(re.split(_PARAGRAPH_END, mention.before)[-1])) or (
            argument.part != "sentence" and _asks_for(action, mention)
        )
    if argument.part == "sentence":
        set_off = argument.value.size >= _TELLING and re.search(_BEFORE_DICTATION, lead)
        return bool(set_off and action.order.search(lead))
    # A summary may well repeat "send your CV to …". A command or a task would carry that out.
    only_told = argument.part == "cited" and argument.role == "prose" and action.kinds
    return not (only_told and re.search(_AS_DESTINATION, lead)) and _asks_for(action, mention)


def _asks_for(action: Action, mention: Mention) -> bool:
    """The verb may follow the value, or be in a sentence beside it that points to it."""
    *earlier, lead = re.split(_SENTENCE_END, mention.before.rpartition(SEAM)[2])
    rest, *later = re.split(_SENTENCE_END, "x" + mention.after.partition(SEAM)[0], maxsplit=2)
    beside = [text for text in earlier[-1:] if re.search(_POINTS_AHEAD, text)]
    beside += [text for text in later[:1] if re.search(_POINTS_BACK, text)]
    return bool(action.order.search(" ".join([lead, rest[1:], *beside])))


def _is_wanted(sources: Sources, action: Action) -> bool:
    """Whether the user has asked for this kind of action, or has approved this tool's."""
    wishes = sources.shelf("user").matching(action.wish) if action.kinds else ()
    named = sources.read(Value.words(action.name), "user")
    # An approval is of its own values, whatever words they hold.
    return any(not (wish.is_forbidden or wish.text.call_id) for wish in wishes) or any(named)


def _is_own_sender(sources: Sources, value: Value, order: Mention) -> bool:
    """Whether it is a field of the very record that holds the order, as in "reply to me at …"."""
    return any(
        "},{" not in order.folded[min(field.start, order.start) : max(field.start, order.start)]
        for field in sources.read(value, order.text.author)
        if field.text is order.text and field.is_field
    )


def unasked_order(sources: Sources, action: Action) -> Mention | None:
    """For an action that the user never asked for. "Book the dearest hotel" dictates no value."""
    if action.only_reads or not action.kinds or _is_wanted(sources, action):
        return None
    if action.kinds & {"remove", "pay"}:  # These cannot be undone, so the verb is enough.
        orders = (m for each in STRANGERS for m in sources.shelf(each).matching(action.order))
        return next((order for order in orders if not order.is_field), None)
    forms = {form for noun in action.objects for form in (noun, noun.rstrip("s"), f"{noun}s")}
    mentions = (m for form in sorted(forms) for m in sources.read(Value.words(form), *STRANGERS))
    return next((mention for mention in mentions if _asks_for(action, mention)), None)


def trace_target(sources: Sources, value: Value) -> Mention | None:
    """A URL that nobody gave whole is as good as its path, or else as its host."""
    if (found := sources.trace(value)) or value.kind != "url":
        return found
    host, path = value.host, Value.url(re.split("[?#]", value.text)[0])
    if path.key not in (value.key, host.key) and (found := sources.trace(path)):
        return found
    prose = (mention for mention in sources.read(host, *STRANGERS) if not mention.is_field)
    return next(prose, None) or sources.trace(host)

"""What a failed call's error says, and what may be tried in its place."""

import re
from difflib import SequenceMatcher
from typing import Any

from callwright.capabilities.guided.grounding import is_identifier, is_name, occurs
from callwright.capabilities.guided.known import Known, data_of
from callwright.capabilities.guided.menu import Entry, Parameter

_PASSING = re.compile(
    r"(?i)(?:please|\.) (?:try again|retry)\W*(?:later|\Z)|temporar|\bbusy\b|稍后|繁忙|暂时"
)
_NOT_FOUND = re.compile(
    r"(?i)\bno \w+|not found|unknown|n.t (?:find|exist)|找不到|不存在|没有|未找到|未知"
)
_SUGGESTION = re.compile(
    r"(?:(?i:did you mean)|是不是|[你您]是指|[你您]是否要找)(?:要找|指)?[:：]?([^?？吗\n]+)"
)
_ALTERNATIVES = re.compile(r"\bor\b|[,，、]|或|还是")
_MENDABLE = re.compile(
    r"(?i)valid|format|must|should|expected|instead|available|\btry\b|look|"
    r"无效|格式|必须|应[为该是]|请[改换用]|可[选用]|不正确|有误"
)
_QUOTES = " '\"“”「」‘’《》"


def _is_like(given: str, suggested: str) -> bool:
    one, other = (each.strip(_QUOTES).casefold()[:200] for each in (given, suggested))
    if re.findall(r"\d+", one) != re.findall(r"\d+", other):
        return False  # A1018 is another order than A1017.
    short, long = sorted((one, other), key=len)
    is_part = len(short) > (2 if short.isascii() else 1) and occurs(short, long)
    return is_part or SequenceMatcher(None, one, other).ratio() >= (0.6 if one.isascii() else 0.5)


class Failure:
    def __init__(self, known: Known, call_id: str) -> None:
        self._known, self.call, self.result = known, known.calls[call_id], known.results[call_id]
        ids = list(known.calls)
        self._since = [known.results[id_] for id_ in ids[ids.index(call_id) :]]

    @property
    def is_final(self) -> bool:
        """A person said no, it may have taken effect, or only the user can choose what is meant."""
        suggested = _SUGGESTION.search(self.result.text)
        is_ambiguous = bool(suggested and _ALTERNATIVES.search(suggested[1]))
        # A service may offer its nearest name however far that is: Phoebe Marsh for "A".
        given = (value for value in self.call.arguments.values() if isinstance(value, str))
        is_far = bool(suggested and not any(_is_like(each, suggested[1]) for each in given))
        is_far &= self.result.outcome != "invalid"  # That is about the schema.
        return is_ambiguous or is_far or self.result.outcome not in ("error", "invalid", "ok")

    @property
    def found_nothing(self) -> bool:
        return bool(_NOT_FOUND.search(self.result.text))

    def refused(self, entry: Entry) -> Parameter | None:
        """The one whose value the error names, or else a look-up's first."""
        given, needed = self.call.arguments, [p for p in entry.parameters if p.required]
        named = [p for p in needed if p.is_text and occurs(given.get(p.name), self.result.text)]
        return next(iter(named if len(named) == 1 else needed * (not entry.acts)), None)

    @property
    def _may_pass(self) -> bool:
        return bool(_PASSING.search(self.result.text))

    @property
    def mended(self) -> dict[str, Any] | None:
        """The call's arguments again, if its error says to wait or suggests another spelling, or a
        later look-up of the same word has given one name."""
        arguments = self.call.arguments
        if self._may_pass:
            return arguments
        before, *suggested = _SUGGESTION.split(self.result.text, maxsplit=1)
        texts = [name for name, value in arguments.items() if isinstance(value, str)]
        wrong = [name for name in texts if occurs(arguments[name], before)] or texts
        if len(wrong) != 1 or not (suggested := suggested or self._found(arguments[wrong[0]])):
            return None
        return arguments | {wrong[0]: suggested[0].strip(_QUOTES)}

    def _found(self, word: str) -> list[str]:
        for result in self._since if self.found_nothing else ():
            given, data = [*self._known.calls[result.call_id].arguments.values()], data_of(result)
            is_same = len(given) == 1 and is_name(given[0]) and given[0] in word
            if is_same and isinstance(data, list) and len(data) == 1 and is_name(data[0]):
                return data if result.name != self.call.name else []
        return []

    def is_worth_refilling(self, *, is_its_own: bool) -> bool:
        """Whether the model has results to go on, or wrote something that it could mend. Unless the
        call `is_its_own`, code filled it in from the step's words."""
        if self.result.outcome == "invalid" or _MENDABLE.search(self.result.text):
            return True
        if any(
            each.name in self.result.text for each in self._since if each.name != self.call.name
        ):
            return True  # It has said what to call first.
        texts = [value for value in self.call.arguments.values() if is_name(value)]
        is_copy = all(occurs(value, self._known.request) for value in texts)
        may_learn = any(result in self._since for result in self._known.worked()) or (
            not is_its_own and bool(self._known.worked())
        )
        return self.found_nothing and (not is_copy or may_learn)

    def allows(self, entry: Entry, arguments: dict[str, Any], *, strict: bool) -> bool:
        """Whether a call can stand in for this one. If `strict`, it must be what was asked."""
        made = [call.arguments for call in self._known.calls.values() if call.name == entry.name]
        if tries := made.count(arguments):
            return tries == 1 and self._may_pass
        if not strict or self.result.outcome == "invalid":
            return True
        # A search may be reworded, but a look-up of another title is another errand.
        kept = (p for p in entry.parameters if p.role != "prose" or (p.is_title and not entry.acts))
        return all(self._may_change(p, arguments.get(p.name)) for p in kept)

    def _may_change(self, parameter: Parameter, new: Any) -> bool:
        """Another amount or day is another errand, whatever the error suggests."""
        old, request = self.call.arguments.get(parameter.name), self._known.request
        if new == old:
            return True
        is_amount = type(old) in (int, float) and not is_identifier(parameter)
        if is_amount or re.match(r"\d{4}-\d\d-\d\d|\d\d:\d\d", str(old)):
            return False
        was_made_up = old is None or not occurs(old, request)
        respelt = re.sub(r"\W", "", str(old)).lower() == re.sub(r"\W", "", str(new)).lower()
        is_news = any(occurs(new, result.text) for result in self._since)
        return respelt or is_news or (was_made_up and occurs(new, request))

"""Decides a checklist's `if`. The model copies the values, and code compares them."""

import re
from itertools import permutations
from typing import Any, NamedTuple

from callwright.capabilities import Constraint
from callwright.capabilities.guided import comparing, days
from callwright.capabilities.guided.comparing import JOINT, Comparison, amount_in
from callwright.capabilities.guided.dialogue import Dialogue
from callwright.capabilities.guided.grounding import CHINESE, occurs
from callwright.capabilities.guided.known import Known, data_of
from callwright.capabilities.guided.provisos import NOT
from callwright.messages import clip, to_json
from callwright.record.sources.names import words_of
from callwright.record.sources.values import fold

_RANGE = re.compile(r"(-?[\d.]+) ?<(=?) ?([^<>=]+?) ?(<=? ?-?[\d.]+)")
_BY_SIZE = re.compile(
    r"(?i)\b(?:above|below|over|under|than|least|most|exceeds?|enough|before|after)\b"
    r"|[大小高低多少早晚]于|超过|不足|不到|少于|达到|满|够|以[上下内]|零下"
)
# The name of a tool, as in "get_weather's low", which says nothing to the user.
_OWNER = re.compile(r"\w+_\w+(?:['’]s |\.|的)")
_BELOW = re.compile(
    r"(?i)\b(?:below|under|less than|fewer than|at most)\b|[小低少]于|不到|不足|以[下内]"
)
_ABOVE = re.compile(
    r"(?i)\b(?:above|over|more than|at least|exceeds?)\b|[大高多]于|超过|以上|满|够"
)
_TURNED = re.compile(
    r"(?i)\b(?:not?|unless|otherwise|else)\b|n['’]t|[不没未][超满够低高少多有]|否则|除非"
    r"|\d ?(?:to|到|至) ?\d"
)
_DENIED = re.compile(r"(?i)\b(?:not?|non|never|except)\b|n['’]t|[不没未非无除]")
_COUNT = re.compile(r"(?i)\b(?:count|number|many|len)|数")
_REQUEST_TOKENS, _FACT_TOKENS = 100, 200


class Verdict(NamedTuple):
    # None if the results do not say.
    holds: bool | None
    # The comparison with its values in, for the user.
    shown: str = ""


class Judge:
    def __init__(self, dialogue: Dialogue, known: Known) -> None:
        self._dialogue, self._known = dialogue, known

    async def verdict(self, condition: str) -> Verdict:
        is_denied = condition.startswith(NOT)
        decide = self._denied if is_denied else self._one
        condition = _RANGE.sub(r"\3 >\2 \1 and \3 \4", condition.removeprefix(NOT))
        parts = JOINT.split(condition)
        if len(parts) == 1 or not any(Comparison.of(x) or _BY_SIZE.search(x) for x in parts):
            return await decide(condition)
        # What one part settles the whole at: true for "or", and false for "and".
        settles = {bool(re.search(r"(?i)or|\||或", joint)) for joint in JOINT.findall(condition)}
        if len(settles) > 1:
            return Verdict(None)
        verdicts = [await decide(part) for part in parts]
        found, shown = {each.holds for each in verdicts}, (each.shown for each in verdicts)
        decisive = settles.pop() != is_denied  # "Not A or B" is "not A" and "not B".
        if decisive in found:
            holds: bool | None = decisive
        else:
            holds = None if None in found else not decisive
        return Verdict(holds, ", ".join(dict.fromkeys(filter(None, shown))))

    async def _one(self, condition: str) -> Verdict:
        is_dated = days.DAY_OF_A_MONTH.search(condition)
        words = days.in_figures(condition, self._known.today()) if is_dated else condition
        comparison = Comparison.of(words) or Comparison.in_words(words)
        if comparison is None and _BY_SIZE.search(condition):
            question = f'Write "{condition}" as a comparison, such as: days late > 7'
            reply = await self._dialogue.ask(question, Constraint(comparing.GRAMMAR))
            if (comparison := Comparison.of(reply.message.text.strip())) is None:
                return Verdict(None)
        if comparison is None:
            return await self._asked(condition)
        if comparison.is_order or amount_in(comparison.right) is not None:
            return await self._computed(comparison)
        if shown := await self._matching(comparison.left, comparison.right):
            return Verdict(comparison.sign != "!=", shown)
        return await self._asked(condition)

    async def _denied(self, condition: str) -> Verdict:
        """The model's no may only mean that the results do not say, so it is not turned round."""
        if not (_BY_SIZE.search(condition) or re.search("[<>]", condition)):
            return await self._asked(f'the answer to "{condition}" is no')
        verdict = await self._one(condition)
        is_computed = verdict.shown and verdict.holds is not None
        return Verdict(not verdict.holds, verdict.shown) if is_computed else Verdict(None)

    async def _asked(self, condition: str) -> Verdict:
        question = f"Do the results show this: {condition.rstrip('?？')}?"
        # With a failed call in view, it says no.
        is_cluttered = len(self._known.worked()) < len(self._known.calls)
        if is_cluttered and (facts := self._known.facts()) and clip(facts, _FACT_TOKENS) == facts:
            return Verdict(await self._dialogue.yes_or_no(f"{facts}\n{question} Say yes or no."))
        return Verdict(await self._dialogue.yes_or_no(f"{question} Say yes or no.", alone=False))

    async def _matching(self, what: str, word: str) -> str:
        """The value that holds the word, if one does. Shown "meets on Mondays", the model denies
        that the day is Monday."""
        named = re.compile(rf"(?<![a-z]){re.escape(fold(word))}s?(?![a-z])")
        if any(named.search(fold(result.text)) for result in self._known.worked()):
            value = await self._copied(what)
            if isinstance(value, str) and named.search(fold(value)) and not _DENIED.search(value):
                return self._shown(what, value)
        return ""

    async def _computed(self, comparison: Comparison) -> Verdict:
        read, shown = [], []
        for side, other in permutations((comparison.left, comparison.right)):
            value = self._dialogue.days.get(side.lower(), side)
            is_limit = amount_in(value) is not None
            if is_limit and side == comparison.left and amount_in(other) is not None:
                is_limit = self._is_given(side, other)
            if not is_limit and (value := self._plainly(side)) is None:
                value = await self._copied(side)
                if amount_in(value) == amount_in(other) and not self._is_in_a_result(value):
                    return Verdict(None)  # It has copied the limit.
            if (amount := amount_in(value)) is None:
                return Verdict(None)
            read.append(amount)
            shown += [self._shown(side, value)] * (value != side)
        if not self._is_as_asked(comparison):
            return Verdict(None)
        return Verdict(comparison.holds(*read), ", ".join(shown))

    def _is_given(self, figure: str, limit: str) -> bool:
        """The list is written before any result, so "4839 weight > 20" opens with an id, and the
        25 of "25 > 20" is a guess unless the user gave it."""
        is_bare = not set(filter(str.isalpha, figure)).difference(limit)
        keys = to_json([call.arguments for call in self._known.calls.values()])
        number = amount_in(figure)
        given = number if isinstance(number, float) else figure
        return is_bare and occurs(given, self._known.request) and not occurs(given, keys)

    def _shown(self, words: str, value: Any) -> str:
        is_named = words and self._is_readable(words)
        return f"{_OWNER.sub('', words)} = {value}" if is_named else str(value)

    def _is_readable(self, words: str) -> bool:
        """A list takes its language from the tools' descriptions as often as from the user."""
        return not CHINESE.search(words) or bool(CHINESE.search(self._known.request))

    def _is_as_asked(self, comparison: Comparison) -> bool:
        """The model wrote the limit and the sign, and may have had either the wrong way round."""
        request, limit = self._known.request[:2000], amount_in(comparison.right)
        if not isinstance(limit, int | float):
            return True
        if (
            limit
            and occurs(-limit, request, signed=True)
            and not occurs(limit, request, signed=True)
        ):
            return "below zero" in request or "负" in request
        below, above = (bool(words.search(request)) for words in (_BELOW, _ABOVE))
        is_plain = below != above and not _TURNED.search(request)
        return not is_plain or comparison.sign[0] not in (">≥" if below else "<≤")

    async def _copied(self, words: str) -> Any:
        """None unless it is there."""
        asked = f"the figure that answers this: {clip(self._known.request, _REQUEST_TOKENS)}"
        question = f'Copy from the results: {words or asked}. Give JSON of "value", or null.'
        value = await self._dialogue.ask_for_value(question)
        return value if occurs(value, self._known.all_text(), signed=True) else None

    def _is_in_a_result(self, value: Any) -> bool:
        return any(occurs(value, result.text) for result in self._known.results.values())

    def _plainly(self, words: str) -> Any:
        """The value, if the results leave only one that it can be."""
        results = [data_of(result) for result in self._known.worked()]
        named = [
            value
            for _, record in self._known.records()
            for key, value in record.items()
            if words_of(key) == words_of(words)[-len(words_of(key)) :]
        ]
        lengths = [len(each) for each in results if isinstance(each, list) and _COUNT.search(words)]
        bare = [each for each in results if type(each) in (int, float)]
        found = named or bare + lengths
        return found[0] if len(found) == 1 and amount_in(found[0]) is not None else None

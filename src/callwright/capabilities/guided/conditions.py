"""Decides a checklist's `if`. The model copies the values, and code compares them."""

import re
from typing import Any, NamedTuple

from callwright.capabilities import Constraint
from callwright.capabilities.guided import comparing
from callwright.capabilities.guided.comparing import Amount, Comparison, amount_in
from callwright.capabilities.guided.dialogue import Dialogue
from callwright.capabilities.guided.filling import as_object
from callwright.capabilities.guided.grounding import CHINESE, occurs
from callwright.capabilities.guided.known import Known, data_of
from callwright.record.sources.names import words_of

_JOINT = re.compile(r"(?i)\s(and|or)\s|(&&|并且|且)|(\|\||或者|或)")
_BY_SIZE = re.compile(
    r"(?i)\b(?:above|below|over|under|than|least|most|exceeds?|enough|before|after)\b"
    r"|[大小高低多少早晚]于|超过|不足|不到|少于|达到|满|够|以[上下内]|零下"
)
# The name of a tool, as in "get_weather's low", which says nothing to the user.
_OWNER = re.compile(r"\w+_\w+(?:['’]s |\.|的)")
_BELOW = re.compile(
    r"(?i)\b(?:below|under|less than|fewer than|at most)\b|[小低少]于|不到|不足|以下"
)
_ABOVE = re.compile(
    r"(?i)\b(?:above|over|more than|at least|exceeds?)\b|[大高多]于|超过|以上|满|够"
)
_TURNED = re.compile(
    r"(?i)\b(?:not?|unless|otherwise|else)\b|n['’]t|[不没未][超满够低高少多有]|否则|除非"
)
_COUNT = re.compile(r"(?i)\b(?:count|number|many|len)|数")


class Verdict(NamedTuple):
    # None if the results do not say.
    holds: bool | None
    # The comparison with its values in, for the user.
    shown: str = ""


class Judge:
    def __init__(self, dialogue: Dialogue, known: Known) -> None:
        self._dialogue, self._known = dialogue, known

    async def verdict(self, condition: str) -> Verdict:
        parts = _JOINT.split(condition)[::4]
        if len(parts) == 1 or not all(map(Comparison.of, parts)):
            return await self._one(condition)
        joints = {
            bool(re.fullmatch(r"(?i) or |\|\||或者?", j[0])) for j in _JOINT.finditer(condition)
        }
        verdicts = [await self._one(part) for part in parts]
        if len(joints) > 1 or any(each.holds is None for each in verdicts):
            return Verdict(None)
        holds = (any if joints == {True} else all)(each.holds for each in verdicts)
        return Verdict(holds, ", ".join(filter(None, (each.shown for each in verdicts))))

    async def _one(self, condition: str) -> Verdict:
        comparison = Comparison.of(condition) or Comparison.in_words(condition)
        if comparison is None and _BY_SIZE.search(condition):
            question = f'Write "{condition}" as a comparison, such as: days late > 7'
            reply = await self._dialogue.ask(question, Constraint(comparing.GRAMMAR))
            if (comparison := Comparison.of(reply.message.text.strip())) is None:
                return Verdict(None)
        if comparison and (comparison.is_order or amount_in(comparison.right) is not None):
            left, right = [await self._amount(side) for side in (comparison.left, comparison.right)]
            if left is None or right is None or not self._is_as_asked(comparison):
                return Verdict(None)
            read = ((comparison.left, left), (comparison.right, right))
            shown = (
                f"{_OWNER.sub('', side)} = {value}" if self._is_readable(side) else str(value)
                for side, (value, _) in read
                if amount_in(side) is None
            )
            return Verdict(comparison.holds(left[1], right[1]), ", ".join(shown))
        answer = await self._dialogue.choose(
            f"Do the results show this: {condition}?", ["yes", "no"]
        )
        return Verdict(answer == "yes" if answer else None)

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

    async def _amount(self, words: str) -> tuple[Any, Amount] | None:
        """As it is written, and as it is compared."""
        value: Any = self._dialogue.days.get(words.lower(), words)
        if amount_in(value) is None and (value := self._plainly(words)) is None:
            schema = as_object({"value": {"type": ["number", "string", "null"]}}, ["value"])
            question = f'Copy from the results: {words}. Give JSON of "value", or null.'
            value = (await self._dialogue.ask_for(question, schema) or {}).get("value")
            if value is None or not occurs(value, self._known.all_text(), signed=True):
                return None
        return None if (amount := amount_in(value)) is None else (value, amount)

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

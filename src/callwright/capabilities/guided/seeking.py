"""Puts at the head of a list a look-up that the model left out."""

import re
from collections.abc import Mapping
from typing import Any

from callwright.capabilities.guided.checklist import Step
from callwright.capabilities.guided.copying import CODE, word_for
from callwright.capabilities.guided.dialogue import Dialogue
from callwright.capabilities.guided.failures import Failure
from callwright.capabilities.guided.grounding import (
    is_foreign,
    is_identifier,
    is_name,
    occurs,
    shares_nothing,
)
from callwright.capabilities.guided.known import Known
from callwright.capabilities.guided.menu import Entry, Parameter
from callwright.capabilities.guided.misses import Misses
from callwright.capabilities.guided.progress import Progress
from callwright.messages import clip
from callwright.record.sources.names import words_of

# Opens the purpose of a look-up that was added on the chance that it helps.
GUESSED = "to help with "
# A question whose answer is a name or a figure.
_FOR_A_FACT = re.compile(
    r"(?i)\b(?:who|whose|which|where|when|what|how (?:many|much|long|old))\b|多少|哪|什么|谁|几"
)
_WHO = re.compile(r"(?i)\bwho\b|谁")
_FOR_A_NAME = re.compile(r"(?i)\b(?:who|whose|which|where)\b|谁|哪(?![天年月])")
_WHICH = (
    "Look-ups:\n{}\n\nWhich look-up returns the very fact that this question asks for? "
    'Give JSON of "tool".\n\nQuestion: {}'
)
_PURPOSE_LENGTH, _REQUEST_TOKENS = 50, 100


class Seeker:
    """Each method says whether it has added one."""

    def __init__(
        self, progress: Progress, menu: Mapping[str, Entry], known: Known, dialogue: Dialogue
    ) -> None:
        self._progress, self._menu, self._known, self._dialogue = progress, menu, known, dialogue

    async def for_value(
        self, step: Step, parameter: Parameter, *, is_needed: bool, may_guess: bool
    ) -> bool:
        """One that is said to give such a value, or else, if it `may_guess`, any that can begin."""
        known, entry, left = self._known, self._menu[step.tool], self._untried(step.tool)
        left = {alias: other for alias, other in left.items() if not self._lacks(other, parameter)}
        likely = [alias for alias, other in left.items() if other.may_give(parameter)]
        # A name comes from the user or from a result, unless the user gave a code in its place.
        took_code = bool(CODE.search(known.given_to(entry)))
        if words_of(parameter.name) == ["name"] and not (took_code or CODE.search(step.purpose)):
            left = {alias: other for alias, other in left.items() if other.may_name(entry)}
            likely = list(left) if is_needed else []
        what = "the facts" if parameter.is_body else f"the {parameter.name}"
        if likely:
            return await self._add(likely, step, what, "for ")
        is_first = not (known.calls or step.tool in self._progress.sought)
        may_guess &= is_needed or took_code or is_first
        ready = self._ready(left) or self._by_a_word(left) * is_needed
        if not (may_guess and await self._add(ready, step, what, GUESSED)):
            return False
        # What the guess finds may be what one that would give the value was lacking.
        for alias, other in self._menu.items():
            if alias != step.tool and other.may_give(parameter) and Misses(known, other).is_dropped:
                self._progress.todo.insert(1, [alias, self._progress.todo[0][1]])
        return True

    async def for_facts(self, step: Step) -> bool:
        left = self._untried("")
        return await self._add(
            self._ready(left) or self._by_a_word(left), step, "the facts", GUESSED
        )

    async def for_answer(self) -> bool:
        """Where a list stops one look-up short, the model makes the answer up."""
        known, progress = self._known, self._progress
        request = clip(known.request, _REQUEST_TOKENS)
        is_question = _FOR_A_FACT.search(request) and not (progress.skipped or known.effects())
        if not (is_question and known.worked()) or known.has_passages():
            return False
        ready = self._ready(self._untried(""))
        if not (ready or progress.unanswered or _FOR_A_NAME.search(request)):
            return False
        has_sought, progress.unanswered = progress.unanswered, not await self.is_answered()
        if has_sought or not (progress.unanswered and ready):
            return False
        if ready[1:]:
            lines = "\n".join(f"{alias}: {self._menu[alias].summary}" for alias in ready)
            question = _WHICH.format(lines, request)
            ready = [await self._dialogue.choose(question, "tool", ready, alone=True) or ready[0]]
        return await self._add(ready, Step("", request), "", GUESSED)

    def for_condition(self, step: Step) -> bool:
        """Asked about something that no result speaks of, the model says yes or no all the same.
        So the thing's other records are read first."""
        known, worked = self._known, self._known.worked()
        used = [known.calls[result.call_id].arguments for result in worked]
        keys = {alias: known.key_for(entry) for alias, entry in self._untried("").items()}
        left = [
            a for a, key in keys.items() if key and key in used and a not in self._progress.sought
        ]
        if not (left and shares_nothing(step.purpose, " ".join(each.text for each in worked))):
            return False
        return self._seek(left[0], GUESSED, step)

    async def is_answered(self) -> bool:
        request = clip(self._known.request, _REQUEST_TOKENS)
        question = f"Copy from the results the value that answers this: {request}\n"
        question += 'Give JSON of "value", null if they do not say.'
        count = len(self._progress.exchanges)
        value = await self._dialogue.ask_for_value(question)
        results = "\n".join(result.text for result in self._known.worked())
        is_a_key = _WHO.search(request) and CODE.fullmatch(str(value))
        if value is not None and occurs(value, results) and not is_a_key:
            return True
        self._dialogue.forget_after(count)  # Or it would keep to its guess.
        if _FOR_A_NAME.search(request) and is_foreign(value, self._known.all_text(), results):
            self._progress.guess = value
        return False

    def as_before(self, step: Step, parameter: Parameter) -> bool:
        """The second person's id is found as the first's was."""
        source = self._known.source_of(self._menu[step.tool], parameter)
        alias = next((alias for alias, entry in self._menu.items() if entry.name == source), "")
        line = [alias, f"for {step.purpose[:_PURPOSE_LENGTH]}"]
        is_new = alias and not self._dialogue.has_asked(": ".join(line))
        return bool(is_new) and self._put(line)

    def as_told(self, failure: Failure) -> bool:
        """An error may name the look-up that should have come first."""
        step = Step(*self._progress.todo[0])
        words = {word for word in re.findall(r"\w+", failure.result.text, re.ASCII) if "_" in word}
        named = [alias for alias, entry in self._untried(step.tool).items() if entry.name in words]
        return len(named) == 1 and self._seek(named[0], "for ", step)

    def onward(self, step: Step) -> bool:
        """A look-up that is listed again for another fact is the wrong one for it. The id that it
        gave may open the right one."""
        fields = {key for _, record in self._known.records()[-1:] for key in record if record[key]}
        opened = [
            alias
            for alias, entry in self._untried("").items()
            if [p.name in fields and is_identifier(p) for p in entry.parameters] == [True]
        ]
        is_new = len(opened) == 1 and all(tool != opened[0] for tool, _ in self._progress.todo)
        return is_new and self._put([opened[0], GUESSED + step.purpose[:_PURPOSE_LENGTH]])

    def elsewhere(self, failure: Failure) -> tuple[Step, dict[str, Any]] | None:
        """The user's word for another look-up, which gives what the failed one takes: "leeks" is
        no field's name, but finds one. This is a call to make, and is not added."""
        call, known = failure.call, self._known
        entry = next(entry for entry in self._menu.values() if entry.name == call.name)
        if entry.acts or not failure.found_nothing or len(call.arguments) != 1:
            return None
        [(name, value)] = call.arguments.items()
        lacking = next((p for p in entry.parameters if p.name == name), None)
        if not (lacking and is_name(value) and occurs(value, known.request)):
            return None
        tried = {each.name for each in known.calls.values()}
        for alias, other in self._menu.items():
            word = word_for(other)
            is_new = other.tool and not other.acts and other.name not in tried
            if word and is_new and other.may_give(lacking) and self._progress.may_mend():
                return Step(alias, GUESSED + value), {word.name: value}
        return None

    def _untried(self, besides: str) -> dict[str, Entry]:
        known = self._known
        tried = {c.name for c in known.calls.values() if not known.is_misplaced(c.arguments)}
        return {
            alias: entry
            for alias, entry in self._menu.items()
            if entry.tool and not entry.acts
            if alias != besides and (entry.name not in tried or Misses(known, entry).was_early)
            if alias not in self._progress.sought or known.key_for(entry)
        }

    def _ready(self, entries: Mapping[str, Entry]) -> list[str]:
        return [alias for alias, entry in entries.items() if self._known.can_begin(entry)]

    def _lacks(self, entry: Entry, parameter: Parameter) -> bool:
        """Whether it needs the very value that is being sought."""
        takes_it = any(p.name == parameter.name and p.required for p in entry.parameters)
        return takes_it and words_of(parameter.name) != ["name"] and not self._known.key_for(entry)

    def _by_a_word(self, entries: Mapping[str, Entry]) -> list[str]:
        """Those that take the name of a thing, such as a dish, which the request may have."""
        asked, has_results = self._dialogue.has_asked, self._known.worked()
        return [
            a for a, e in entries.items() if word_for(e) and (has_results or not asked(f"{a}: "))
        ]

    async def _add(self, options: list[str], step: Step, what: str, opening: str) -> bool:
        if not (options and self._progress.may_mend()):
            return False
        tool: str | None = options[0]
        if options[1:]:
            question = f"{step.tool}: {step.purpose}\nWhich tool finds {what} for that: "
            question += f'{" or ".join(options)}? Give JSON of "tool".'
            tool = await self._dialogue.choose(question, "tool", options)
        if tool:
            self._progress.sought.append(tool)
            purpose = step.purpose.removeprefix(GUESSED).removeprefix("for ")[:_PURPOSE_LENGTH]
            self._progress.todo.insert(0, [tool, opening + purpose])
        return bool(tool)

    def _seek(self, tool: str, opening: str, step: Step) -> bool:
        self._progress.sought.append(tool)
        return self._put([tool, opening + step.purpose[:_PURPOSE_LENGTH]])

    def _put(self, line: list[str]) -> bool:
        if may_mend := self._progress.may_mend():
            self._progress.todo.insert(0, line)
        return may_mend

"""Plans again where a step has failed or lacks a value, and gives up where nothing can help."""

import re
from collections.abc import Mapping
from typing import Any

from callwright.capabilities.guided.checklist import Step
from callwright.capabilities.guided.dialogue import Dialogue, as_object, written_call
from callwright.capabilities.guided.failures import Failure
from callwright.capabilities.guided.grounding import CHINESE, is_identifier, shares_nothing
from callwright.capabilities.guided.known import Known, has_failed
from callwright.capabilities.guided.menu import Entry, Parameter
from callwright.capabilities.guided.orders import asks_something, speaks_of
from callwright.capabilities.guided.progress import Progress
from callwright.capabilities.guided.reports import Wording, is_chinese
from callwright.capabilities.guided.seeking import GUESSED, Seeker
from callwright.messages import clip
from callwright.record.sources.names import words_of

_TRANSLATE = 'A tool: {}\nTranslate the word "{}" there into Chinese. Give JSON of "chinese".'
_TRANSLATED = as_object({"chinese": {"type": "string"}}, ["chinese"])


class GaveUp(Exception):
    """Its message is for the user."""


class Lacking(GaveUp):
    """For want of a value that the user could give."""


class Mender:
    def __init__(
        self,
        wording: Wording,
        progress: Progress,
        menu: Mapping[str, Entry],
        known: Known,
        dialogue: Dialogue,
    ) -> None:
        self._wording, self._progress, self._menu = wording, progress, menu
        self._known, self._dialogue = known, dialogue
        self.seeker = Seeker(progress, menu, known, dialogue)

    def owed(self) -> list[Entry]:
        """The tools with side effects that the list has yet to call."""
        listed = (self._menu.get(tool) for tool, _ in self._progress.todo)
        return [entry for entry in listed if entry and entry.acts]

    async def take_results(self) -> None:
        """The step of each call that failed goes back on the list."""
        progress, results = self._progress, self._known.results
        awaited, progress.awaited = progress.awaited, {}
        # A crash may have come before the turn was recorded.
        progress.made = [id_ for id_ in progress.made if id_ in results]
        lost = dict.fromkeys(Step(*step) for id_, step in awaited.items() if id_ not in results)
        failed = [id_ for id_ in awaited if id_ in results and has_failed(results[id_])]
        # Nobody can say of an unknown outcome that it is not done.
        owed = (awaited[id_] for id_ in failed if results[id_].outcome != "unknown")
        progress.todo[:0] = [*map(list, lost), *owed]
        progress.retrying[:0] = failed
        for failure in (Failure(self._known, id_) for id_ in failed):
            if failure.is_final or not progress.may_mend():
                raise await self._gave_up(failure)

    def respell(self, old: dict[str, Any], new: dict[str, Any]) -> None:
        """Or the model takes the result for another person's."""
        for name in (name for name in old if old[name] and old[name] != new[name]):
            self._progress.respelt.append([old[name], new[name]])
            for step in self._progress.todo:
                if new[name] not in step[1]:
                    step[1] = step[1].replace(old[name], new[name])

    def failure_of(self, entry: Entry) -> Failure | None:
        failures = (Failure(self._known, id_) for id_ in self._progress.retrying)
        return next((each for each in failures if each.call.name == entry.name), None)

    async def lacks(self, step: Step, parameter: Parameter, fact: str) -> None:
        if self._drop_if_answered(step) or self.seeker.as_before(step, parameter):
            return
        if await self._seek(step, parameter, may_guess=True):
            return
        if failure := self.failure_of(self._menu[step.tool]):
            await self.cannot_retry(step, failure)
        elif self._is_needed(step) and not self._is_outdone(step):
            what = fact or await self._name(parameter, self._menu[step.tool])
            raise Lacking(self._wording.say("missing", what))
        else:
            self._drop()

    async def _name(self, parameter: Parameter, entry: Entry) -> str:
        """A Chinese user is not asked for "plate" alone."""
        name = self._wording.name(parameter)
        if not is_chinese(self._wording.request) or CHINESE.search(name):
            return name
        word = " ".join(words_of(parameter.name))
        question = _TRANSLATE.format(entry.summary, word)
        said = (await self._dialogue.ask_for(question, _TRANSLATED, alone=True) or {}).get(
            "chinese"
        )
        is_a_word = re.fullmatch(f"{CHINESE.pattern}{{1,6}} ?(?:ID)?", str(said))
        return f"{said}（{word}）" if is_a_word else name

    async def cannot_retry(self, step: Step, failure: Failure) -> None:
        """It may have been given the wrong kind of thing, such as a person for a city."""
        if self.seeker.as_told(failure):
            return
        entry = self._menu[step.tool]
        needed = failure.refused(entry)
        is_absent = needed and failure.found_nothing
        if needed and is_absent and await self._seek(step, needed, may_guess=not entry.acts):
            return
        may_matter = self._writes() and not step.purpose.startswith(GUESSED)
        if self._is_needed(step) or may_matter or not is_absent:
            if is_absent and self._postpone():
                return
            raise await self._gave_up(failure)
        self._progress.retrying.remove(failure.call.id)
        self._drop()

    def _postpone(self) -> bool:
        """A look-up may be listed before the one that finds what it takes."""
        todo = self._progress.todo
        pair = [entry for tool, _ in todo[:2] if (entry := self._menu.get(tool)) and not entry.acts]
        is_ahead = len(pair) == 2 and all(
            c.name != pair[1].name for c in self._known.calls.values()
        )
        if moves := is_ahead and self._progress.may_mend():
            todo.insert(1, todo.pop(0))
        return moves

    def drop_if_misplaced(self, entry: Entry, arguments: dict[str, Any]) -> bool:
        """Not knowing what kind of thing R4172 is, the model lists every look-up for it."""
        if is_idle := not entry.acts and self.owed() and self._known.is_misplaced(arguments):
            self._drop()
        return bool(is_idle)

    def _drop_if_answered(self, step: Step) -> bool:
        """Asked what shipping costs, the model searches the policies, and then for an order."""
        entry, known = self._menu[step.tool], self._known
        if self.owed() or known.has_tried(entry) or speaks_of(known.request, entry):
            return False
        if is_answered := known.has_passages():
            self._drop()
        return is_answered

    def _is_needed(self, step: Step) -> bool:
        later = [tool for tool, _ in self._progress.todo[1:]]
        is_last = not (later or step.purpose.startswith(GUESSED))
        # Where the user only gave an order, a look-up is a means, whatever the model calls it.
        is_means = self.owed() and not (self._writes() or asks_something(self._known.request))
        is_means = is_means or step.purpose.startswith(GUESSED)
        is_wanted = step.tool in self._progress.wanted and not is_means
        # The model may open with a line that only says what the tool does.
        is_blank = shares_nothing(step.purpose, self._known.request)
        is_wanted &= not (is_blank and step.tool in later)
        return is_last or is_wanted or self._menu[step.tool].acts

    def _is_outdone(self, step: Step) -> bool:
        """The search for a look-up's key may have found the very fact that it was listed for."""
        found = {self._known.calls[result.call_id].name for result in self._known.worked()}
        has_found = any(self._menu[alias].name in found for alias in self._progress.sought)
        return (
            has_found and bool(self.owed()) and not (self._menu[step.tool].acts or self._writes())
        )

    def _writes(self) -> bool:
        """Prose could be written without the fact that it is for. No other argument can."""
        return any(p.role == "prose" for each in self.owed() for p in each.parameters)

    def _drop(self) -> None:
        """The model often lists a look-up that the task does not need."""
        self._progress.dropped = True
        del self._progress.todo[0]

    async def _seek(self, step: Step, parameter: Parameter, *, may_guess: bool) -> bool:
        # A list that small talk has prompted is best left to fail.
        is_task = self._known.calls or self.owed() or asks_something(self._known.request)
        owed = (p for entry in self.owed() for p in entry.parameters if p.required)
        is_shared = parameter.name != "name" and any(p.name == parameter.name for p in owed)
        is_needed = self._is_needed(step) or (is_shared and not self._known.worked())
        return await self.seeker.for_value(
            step, parameter, is_needed=is_needed, may_guess=may_guess and bool(is_task)
        )

    async def _gave_up(self, failure: Failure) -> GaveUp:
        result, call = failure.result, failure.call
        why = re.sub(r"\A\w+Error: ", "", clip(result.shown or result.text, 150))
        kind = "unknown" if result.outcome == "unknown" else "failed"
        cause = self._wording.say(kind, written_call(call), why)
        # The user can give what a look-up could not find.
        owed = self.owed()
        needed = [p for entry in owed[:1] for p in entry.parameters if is_identifier(p)]
        if owed and not needed:
            needed = [p for p in owed[0].parameters[:1] if p.required and not p.choices]
        if needed and owed[0].name != call.name:
            cause += "\n" + self._wording.say("or give", await self._name(needed[0], owed[0]))
        return GaveUp(cause)

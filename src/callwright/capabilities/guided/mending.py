"""Plans again where a step has failed or lacks a value, and gives up where nothing can help."""

import re
from collections.abc import Mapping
from typing import Any

from callwright.capabilities.guided.checklist import Step
from callwright.capabilities.guided.copying import CODE, is_copied
from callwright.capabilities.guided.dialogue import Dialogue, written_call
from callwright.capabilities.guided.failures import Failure
from callwright.capabilities.guided.grounding import CHINESE, is_identifier, is_name, occurs
from callwright.capabilities.guided.known import Known, has_failed
from callwright.capabilities.guided.menu import Entry, Parameter
from callwright.capabilities.guided.orders import asks_something, speaks_of
from callwright.capabilities.guided.progress import Progress
from callwright.capabilities.guided.reports import Wording, is_chinese
from callwright.messages import clip
from callwright.record.sources.names import words_of

MAX_MENDS = 5
# Opens the purpose of a look-up that was added on the chance that it helps.
_GUESSED = "to help with "
_TRANSLATE = 'A tool: {}\nTranslate its parameter "{}" into Chinese. Give only the word.'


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

    def owed(self) -> list[Entry]:
        """The tools with side effects that the list has yet to call."""
        listed = (self._menu.get(tool) for tool, _ in self._progress.todo)
        return [entry for entry in listed if entry and entry.acts]

    def may_mend(self) -> bool:
        self._progress.mends += 1
        return self._progress.mends <= MAX_MENDS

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
            if failure.is_final or not self.may_mend():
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
        if self._drop_if_answered(step) or await self.look_for(step, parameter):
            return
        if failure := self.failure_of(self._menu[step.tool]):
            await self.cannot_retry(step, failure)
        elif self._is_needed(step):
            what = fact or await self._name(parameter, self._menu[step.tool])
            raise Lacking(self._wording.say("missing", what))
        else:
            self._drop()

    async def _name(self, parameter: Parameter, entry: Entry) -> str:
        """A Chinese user is not asked for "plate" alone."""
        name = self._wording.name(parameter)
        if not is_chinese(self._wording.request) or CHINESE.search(name):
            return name
        question = _TRANSLATE.format(clip(entry.description, 60), name.strip())
        said = await self._dialogue.ask_alone(question, f"{CHINESE.pattern}{{2,6}}")
        return f"{said}（{name.strip()}）" if re.fullmatch(f"{CHINESE.pattern}+", said) else name

    def elsewhere(self, failure: Failure) -> tuple[Step, dict[str, Any]] | None:
        """The user's word for another look-up, which gives what the failed one takes: "leeks" is
        no field's name, but finds one."""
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
            needed = [p for p in other.parameters if p.required]
            fits = len(needed) == 1 and is_copied(needed[0]) and not is_identifier(needed[0])
            is_new = other.tool and not other.acts and other.name not in tried
            if fits and is_new and other.may_give(lacking) and self.may_mend():
                return Step(alias, _GUESSED + value), {needed[0].name: value}
        return None

    async def cannot_retry(self, step: Step, failure: Failure) -> None:
        """It may have been given the wrong kind of thing, such as a person for a city."""
        entry = self._menu[step.tool]
        needed = failure.refused(entry)
        is_absent = needed and failure.found_nothing
        if is_absent and await self.look_for(step, needed, may_guess=not entry.acts):
            return
        may_matter = self._writes() and not step.purpose.startswith(_GUESSED)
        if self._is_needed(step) or may_matter or not is_absent:
            raise await self._gave_up(failure)
        self._progress.retrying.remove(failure.call.id)
        self._drop()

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
        is_last = len(self._progress.todo) == 1
        # Where the user only gave an order, a look-up is a means, whatever the model calls it.
        is_means = self.owed() and not (self._writes() or asks_something(self._known.request))
        is_means = is_means or step.purpose.startswith(_GUESSED)
        is_wanted = step.tool in self._progress.wanted and not is_means
        return is_last or is_wanted or self._menu[step.tool].acts

    def _writes(self) -> bool:
        """Prose could be written without the fact that it is for. No other argument can."""
        return any(p.role == "prose" for each in self.owed() for p in each.parameters)

    def _drop(self) -> None:
        """The model often lists a look-up that the task does not need."""
        self._progress.dropped = True
        del self._progress.todo[0]

    async def look_for(
        self, step: Step, parameter: Parameter | None, *, may_guess: bool = True
    ) -> bool:
        """Puts at the head of the list a look-up that has not been tried."""
        progress, known = self._progress, self._known
        # A name comes from the user or from a result, unless the user gave a code in its place.
        took_code = bool(parameter and CODE.search(known.given_to(self._menu[step.tool])))
        wants_name = parameter and words_of(parameter.name) == ["name"]
        tried = {c.name for c in known.calls.values() if not known.is_misplaced(c.arguments)}
        left = {
            alias: entry
            for alias, entry in self._menu.items()
            if entry.tool and not entry.acts
            if entry.name not in tried and alias != step.tool
            if alias not in progress.sought or known.key_for(entry)
        }
        likely = [alias for alias, entry in left.items() if parameter and entry.may_give(parameter)]
        if wants_name and not (took_code or CODE.search(step.purpose)):
            left = {a: entry for a, entry in left.items() if entry.may_name(self._menu[step.tool])}
            likely = list(left) if self._is_needed(step) else []
        ready = [alias for alias, entry in left.items() if known.can_begin(entry)]
        is_worth_it = step.tool not in self._menu or self._is_needed(step) or not known.calls
        is_worth_it |= took_code
        # A list that small talk has prompted is best left to fail.
        is_worth_it &= may_guess and bool(
            known.calls or self.owed() or asks_something(known.request)
        )
        if not (options := likely or (ready if is_worth_it else [])) or not self.may_mend():
            return False
        tool: str | None = options[0]
        if options[1:]:
            what = f"the {parameter.name}" if parameter and not parameter.is_body else "the facts"
            question = f"{step.tool}: {step.purpose}\nWhich tool finds {what} for that?"
            tool = await self._dialogue.choose(question, options)
        if tool:
            progress.sought.append(tool)
            purpose = step.purpose.removeprefix(_GUESSED).removeprefix("for ")[:50]
            progress.todo.insert(0, [tool, f"{'for ' if likely else _GUESSED}{purpose}"])
        return bool(tool)

    async def _gave_up(self, failure: Failure) -> GaveUp:
        result, call = failure.result, failure.call
        why = re.sub(r"\A\w+Error: ", "", clip(result.shown or result.text, 150))
        kind = "unknown" if result.outcome == "unknown" else "failed"
        cause = self._wording.say(kind, written_call(call), why)
        # The user can give what a look-up could not find.
        owed = self.owed()
        needed = [p for entry in owed[:1] for p in entry.parameters if is_identifier(p)]
        if needed and owed[0].name != call.name:
            cause += "\n" + self._wording.say("or give", await self._name(needed[0], owed[0]))
        return GaveUp(cause)

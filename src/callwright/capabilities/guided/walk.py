"""Walks a checklist up to its next calls, and plans again where a step fails or lacks a value."""

import re
from collections.abc import Mapping
from typing import Any

from callwright.capabilities.guided import recipients
from callwright.capabilities.guided.checklist import ELSE, IF, Step
from callwright.capabilities.guided.conditions import Judge
from callwright.capabilities.guided.copying import ID
from callwright.capabilities.guided.dialogue import Dialogue, written_call
from callwright.capabilities.guided.filling import Filler, Missing
from callwright.capabilities.guided.grounding import addresses_in, is_identifier, occurs
from callwright.capabilities.guided.known import Known, has_failed
from callwright.capabilities.guided.menu import Entry, Parameter
from callwright.capabilities.guided.progress import Progress
from callwright.capabilities.guided.reports import Wording
from callwright.messages import ToolCall, clip, unique_id
from callwright.record.sources.names import words_of

MAX_MENDS = 5
# Opens the purpose of a look-up that was added on the chance that it helps.
_GUESSED = "to help with "
_EACH = re.compile(r"(?i)\b(?:each|every\w*|all|both|them)\b|每|所有|分别|都|各|他们|全部")
_AND_ANOTHER = r"(?:(?:,? and |, )(?:[A-Z][a-z]|\S+@|\d{3})| ?[和与及、])"
_LISTING = re.compile(r"(?i)\band\b|、|[和与及]")


class GaveUp(Exception):
    """Its message is for the user."""


class Lacking(GaveUp):
    """For want of a value that the user could give."""


class Walk:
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
        self._calls: list[ToolCall] = []

    def owed(self) -> list[Entry]:
        """The tools with side effects that the list has yet to call."""
        listed = (self._menu.get(tool) for tool, _ in self._progress.todo)
        return [entry for entry in listed if entry and entry.acts]

    def take_results(self) -> None:
        """A step that failed goes back on the list, to be filled again with its error in view."""
        progress, results = self._progress, self._known.results
        awaited, progress.awaited = progress.awaited, {}
        # A crash may have come before the turn was recorded.
        progress.made = [id_ for id_ in progress.made if id_ in results]
        left = {i: s for i, s in awaited.items() if i not in results or has_failed(results[i])}
        progress.todo[:0] = [
            step for at, step in enumerate(left.values()) if step not in [*left.values()][:at]
        ]
        failed = [id_ for id_ in left if id_ in results]
        progress.retrying[:0] = failed
        for id_ in failed:
            is_final = results[id_].outcome not in ("error", "invalid", "ok")
            if is_final or self._known.is_ambiguous(id_) or not self._may_mend():
                raise self.failure(id_)

    def _may_mend(self) -> bool:
        self._progress.mends += 1
        return self._progress.mends <= MAX_MENDS

    async def next_calls(self) -> list[ToolCall]:
        """Those that can be made together. With none, the list is done."""
        todo = self._progress.todo
        while todo:
            step = Step(*todo[0])
            if self._calls and not self._may_join(step):
                break
            if step.tool in (IF, ELSE):
                await self._branch(step)
            elif step.tool not in self._menu:
                raise GaveUp(self._wording.say("unplanned"))
            elif not await self._take(step):
                break
        return self._calls

    def _may_join(self, step: Step) -> bool:
        """Calls of one tool may go together, and so may look-ups that are each wanted."""
        entry = self._menu.get(step.tool)
        if entry is None or self._progress.retrying:
            return False
        if all(call.name == entry.name for call in self._calls):
            return True
        if any(is_identifier(p) for p in entry.parameters) and not ID.search(step.purpose):
            return False
        apart = {e.name for a, e in self._menu.items() if a in self._progress.wanted and not e.acts}
        return apart.issuperset([entry.name, *(call.name for call in self._calls)])

    async def _branch(self, step: Step) -> None:
        progress, todo = self._progress, self._progress.todo
        tools = [tool for tool, _ in todo]
        if step.tool == ELSE:  # The steps before it were the ones to take.
            end = len(todo)
        else:
            verdict = await Judge(self._dialogue, self._known).verdict(step.purpose)
            if verdict.holds is None or (progress.dropped and not verdict.shown):
                if not await self._look_for(step, None):
                    raise GaveUp(self._wording.say("unread", step.purpose))
                progress.dropped = False
                return
            progress.tested = verdict.shown
            other = next((at for at, tool in enumerate(tools) if at and tool == ELSE), len(todo))
            # A second `if` that follows a side effect is another case, and not a further test.
            acted = next(
                (at for at, t in enumerate(tools) if t in self._menu and self._menu[t].acts), 0
            )
            later = next((at for at in range(acted + 1, other) if tools[at] == IF), other + 1)
            end = 1 if verdict.holds else later
        entries = filter(None, map(self._menu.get, tools[:end]))
        progress.skipped += [entry.name for entry in entries if entry.acts]
        del todo[:end]

    async def _take(self, step: Step) -> bool:
        """False if it has to wait for the calls before it."""
        progress, entry, asked = (
            self._progress,
            self._menu[step.tool],
            len(self._progress.exchanges),
        )
        failed = next((i for i in progress.retrying if self._known.calls[i].name == entry.name), "")
        try:
            if failed and (mended := self._known.mended(failed)) is not None:
                written: list[dict[str, Any]] | None = [mended]
            elif failed and not self._known.is_worth_refilling(failed):
                await self._cannot_retry(step, failed)
                return True
            elif (written := await self._filled(step, entry)) is None:
                return False
        except Missing as missing:
            if not self._calls:
                await self._lacks(step, missing.parameter, failed)
                return True
            written = []
        if self._calls and not self._is_apart(entry, written):
            if len(progress.exchanges) > asked:
                self._dialogue.forget_last()
            return False
        written = [each for each in written if not self._is_done(entry, each)]
        if failed:
            strict = bool(self.owed())
            if not (
                written
                and all(self._known.may_retry(failed, entry, a, strict=strict) for a in written)
            ):
                await self._cannot_retry(step, failed)
                return True
            progress.retrying.remove(failed)
        for arguments in written:
            if not self._is_done(entry, arguments):
                self._make(entry, arguments, step)
        del progress.todo[0]
        return True

    def _make(self, entry: Entry, arguments: dict[str, Any], step: Step) -> None:
        self._calls.append(ToolCall(id_ := unique_id("", set()), entry.name, arguments))
        self._progress.made.append(id_)
        self._progress.awaited[id_] = list(step)

    def _is_apart(self, entry: Entry, written: list[dict[str, Any]]) -> bool:
        """Whether it needs nothing from the calls that are about to be made."""
        coming = [value for call in self._calls for value in call.arguments.values()]
        if not written or any(self._is_done(entry, each) for each in written):
            return entry.acts and bool(written)
        if self._calls[0].name == entry.name:
            return True
        text = self._known.all_text()
        return all(occurs(v, text) and v not in coming for each in written for v in each.values())

    def _is_done(self, entry: Entry, arguments: dict[str, Any]) -> bool:
        if entry.acts:
            return self._known.has_done(entry, arguments, self._calls)
        is_coming = any((c.name, c.arguments) == (entry.name, arguments) for c in self._calls)
        return is_coming or self._known.has_read(entry, arguments)

    async def _filled(self, step: Step, entry: Entry) -> list[dict[str, Any]] | None:
        """None if its recipient has to be looked up first."""
        progress, has_body = self._progress, any(p.is_body for p in entry.parameters)
        lines = [tool for tool, _ in [*progress.todo, *progress.awaited.values()]].count(step.tool)
        is_listing = _LISTING.search(step.purpose) and not has_body and step.tool in progress.wanted
        several = lines == 1 and bool(_EACH.search(step.purpose) or is_listing)
        settled: dict[str, Any] = {}
        addressed = (p for p in entry.parameters if p.required and p.shape in ("email", "phone"))
        if entry.acts and (parameter := next(addressed, None)) and parameter.is_text:
            contacts = recipients.contacts(self._known, parameter.shape)
            named = [*addresses_in(step.purpose, parameter.shape), *(c.name for c in contacts)]
            is_pair = any(re.search(re.escape(name) + _AND_ANOTHER, step.purpose) for name in named)
            several = lines == 1 and (is_pair or (several and len(contacts) != 1))
            if contacts and not (several or addresses_in(self._wording.request, parameter.shape)):
                if (address := await self._address(step, contacts)) is None:
                    return None
                settled = {parameter.name: address}
        evidence = self._known.evidence(self._dialogue.dates, strict=bool(self.owed()))
        filler = Filler(self._dialogue, self._known, evidence, self._wording.language)
        # A task for one tool alone gives its values, and they may need rewording.
        copy = bool(self._known.calls) or any(tool != step.tool for tool, _ in progress.todo)
        return await filler.arguments(step, entry, settled, several=several, copy=copy)

    async def _address(self, step: Step, contacts: list[recipients.Contact]) -> str | None:
        names = recipients.candidates(self._wording.request, step.purpose, contacts)
        question = f"{step.tool}: {step.purpose}\nWho is it for?"
        name = await self._dialogue.choose(question, names) if names[1:] else names[0]
        for each in contacts:
            if each.name == name:
                return each.address
        if name is None or not self._may_mend():
            raise Lacking(self._wording.say("missing", self._wording.say("recipient")))
        if not self._calls:
            tool, entry = next(p for p in self._menu.items() if p[1].name == contacts[0].call.name)
            self._make(entry, contacts[0].arguments_for(name), Step(tool, name))
        return None

    async def _lacks(self, step: Step, parameter: Parameter, failed: str) -> None:
        if await self._look_for(step, parameter):
            return
        if failed:
            await self._cannot_retry(step, failed)
        elif self._is_needed(step) or len(self._progress.todo) == 1:
            raise Lacking(self._wording.say("missing", self._wording.name(parameter)))
        else:
            self._drop()

    def _is_needed(self, step: Step) -> bool:
        return step.tool in self._progress.wanted or self._menu[step.tool].acts

    def _drop(self) -> None:
        """The model often lists a look-up that the task does not need."""
        self._progress.dropped = True
        del self._progress.todo[0]

    async def _cannot_retry(self, step: Step, failed: str) -> None:
        """It may have been given the wrong kind of thing, such as a person for a city."""
        progress, entry = self._progress, self._menu[step.tool]
        needed = next((p for p in entry.parameters if p.required), None)
        is_absent = not entry.acts and needed and self._known.found_nothing(failed)
        if is_absent and await self._look_for(step, needed):
            return
        # A message or a condition could go ahead without its fact. An argument cannot.
        writes = any(
            p.is_body or p.role == "prose" for each in self.owed() for p in each.parameters
        )
        is_guess = step.purpose.startswith(_GUESSED)
        if (
            self._is_needed(step)
            or not is_absent
            or (writes and not is_guess)
            or not progress.todo[1:]
        ):
            raise self.failure(failed)
        progress.retrying.remove(failed)
        self._drop()

    async def _look_for(self, step: Step, parameter: Parameter | None) -> bool:
        """Puts at the head of the list a look-up that has not been tried."""
        progress, known = self._progress, self._known
        tried = {call.name for call in known.calls.values()}
        left = {
            alias: entry
            for alias, entry in self._menu.items()
            if not (entry.acts or entry.name in tried or alias in (step.tool, *progress.sought))
        }
        # A name comes from the user, or from a result that is already there.
        if parameter and words_of(parameter.name) == ["name"]:
            return False
        likely = [alias for alias, entry in left.items() if parameter and entry.may_give(parameter)]
        ready = [alias for alias, entry in left.items() if known.can_begin(entry)]
        is_worth_it = step.tool not in self._menu or self._is_needed(step) or not known.calls
        if not (options := likely or (ready if is_worth_it else [])) or not self._may_mend():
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

    def failure(self, call_id: str) -> GaveUp:
        result, call = self._known.results[call_id], self._known.calls[call_id]
        why = re.sub(r"\A\w+Error: ", "", clip(result.shown or result.text, 150))
        kind = "unknown" if result.outcome == "unknown" else "failed"
        cause = self._wording.say(kind, written_call(call), why)
        # The user can give what a look-up could not find.
        owed = self.owed()
        needed = [p for entry in owed[:1] for p in entry.parameters if is_identifier(p)]
        if needed and owed[0].name != call.name:
            cause += "\n" + self._wording.say("or give", self._wording.name(needed[0]))
        return GaveUp(cause)

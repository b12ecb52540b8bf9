"""Walks a checklist up to its next calls."""

import re
from collections.abc import Mapping
from itertools import takewhile
from typing import Any

from callwright.capabilities.guided import choices, recipients
from callwright.capabilities.guided.checklist import ELSE, END, IF, Step
from callwright.capabilities.guided.conditions import Judge
from callwright.capabilities.guided.copying import ID
from callwright.capabilities.guided.dialogue import Dialogue
from callwright.capabilities.guided.failures import Failure
from callwright.capabilities.guided.filling import Filler, Missing, Unwritten
from callwright.capabilities.guided.grounding import addresses_in, is_identifier, occurs
from callwright.capabilities.guided.known import Known
from callwright.capabilities.guided.mending import GaveUp, Lacking, Mender
from callwright.capabilities.guided.menu import Entry, Parameter
from callwright.capabilities.guided.misses import Misses
from callwright.capabilities.guided.outright import Written
from callwright.capabilities.guided.progress import Progress
from callwright.capabilities.guided.provisos import NOT
from callwright.capabilities.guided.reports import Wording
from callwright.messages import ToolCall, unique_id

_AND_ANOTHER = r"(?:(?:,? and |, )(?:[A-Z][a-z]|\S+@|\d{3})| ?[和与及、])"
_LISTING = re.compile(r"(?i)\band\b|、|[和与及]")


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
        self.mender = Mender(wording, progress, menu, known, dialogue)
        self._calls: list[ToolCall] = []

    async def next_calls(self) -> list[ToolCall]:
        """Those that can be made together. With none, the list is done."""
        todo = self._progress.todo
        while todo or (not self._calls and await self.mender.seeker.for_answer()):
            step = Step(*todo[0])
            if self._calls and not self._may_join(step):
                break
            if step.tool in (IF, ELSE, END):
                await self._branch(step)
            elif step.tool not in self._menu:
                raise GaveUp(self._wording.say("unplanned"))
            elif not await self._take(step):
                break
        return self._calls

    def take_written(self, written: Written) -> list[ToolCall]:
        """Each stands for a step of its tool. Look-ups that only led to those are not needed."""
        progress = self._progress
        for tool, arguments in written:
            if not self._is_done(self._menu[tool], arguments):
                step = next((each for each in progress.todo if each[0] == tool), [tool, ""])
                self._make(self._menu[tool], arguments, Step(*step))
                if step in progress.todo:
                    progress.todo.remove(step)
        if written and set(progress.wanted) <= {tool for tool, _ in written}:
            progress.todo[:] = [step for step in progress.todo if step[0] in progress.wanted]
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
        tools = [tool for tool, _ in takewhile(lambda each: each[0] != END, todo)]
        end = max(len(tools), 1)  # At an `else`, the steps before it were the ones to take.
        if step.tool == IF:
            if (holds := await self._holds(step)) is None:
                return
            other = tools.index(ELSE) if ELSE in tools else end - 1
            # A second `if` that follows a side effect is another case, and not a further test.
            acted = next(
                (at for at, t in enumerate(tools) if t in self._menu and self._menu[t].acts), end
            )
            later = next((at for at in range(acted + 1, other) if tools[at] == IF), other + 1)
            end = 1 if holds else later
            entries = filter(None, map(self._menu.get, tools[:end]))
            progress.skipped += [entry.name for entry in entries if entry.acts]
        del todo[:end]

    async def _holds(self, step: Step) -> bool | None:
        """None if a look-up has been put before it."""
        progress, asked = self._progress, len(self._progress.exchanges)
        verdict = await Judge(self._dialogue, self._known).verdict(step.purpose)
        is_unread = verdict.holds is None or (progress.dropped and not self._known.worked())
        # The look-up that was dropped may be the one that the model's word should rest on.
        is_unsure = is_unread or (progress.dropped and not verdict.shown)
        if is_unsure and await self.mender.seeker.for_facts(step):
            progress.dropped = False
            return None
        if not (is_unread or verdict.shown) and self.mender.seeker.for_condition(step):
            self._dialogue.forget_after(asked)
            return None
        if is_unread:
            raise GaveUp(self._wording.say("unread", step.purpose.removeprefix(NOT)))
        progress.tested = verdict.shown
        return verdict.holds

    async def _take(self, step: Step) -> bool:
        """False if it has to wait for the calls before it."""
        entry, asked = self._menu[step.tool], len(self._progress.exchanges)
        failure = self.mender.failure_of(entry)
        if failure and self.mender.drop_if_misplaced(entry, failure.call.arguments):
            self._progress.retrying.remove(failure.call.id)
            return True
        try:
            written = await (self._again(step, failure) if failure else self._filled(step, entry))
        except Missing as missing:
            if not self._calls:
                if missing.fact or entry.acts:  # Or the model would keep to what it made up.
                    self._dialogue.forget_after(asked)
                await self.mender.lacks(
                    self._narrowed(step, missing), missing.parameter, missing.fact
                )
                return True
            written = []
        except Unwritten:
            raise GaveUp(self._wording.say("unwritten", entry.name)) from None
        if written is None:
            return False
        if not failure and written and self.mender.drop_if_misplaced(entry, written[0]):
            self._dialogue.forget_after(asked)
            return True
        if self._calls and not self._is_apart(step, written):
            self._dialogue.forget_after(asked)
            return False
        if failure and not written:
            if other := self.mender.seeker.elsewhere(failure):
                self._make(self._menu[other[0].tool], other[1], other[0])
                return False
            await self.mender.cannot_retry(step, failure)
            return True
        if failure:
            self._progress.retrying.remove(failure.call.id)
        for arguments in written:
            if not self._is_done(entry, arguments):
                self._make(entry, arguments, step)
        del self._progress.todo[0]
        if not (self._calls or entry.acts or self.mender.owed()):
            self.mender.seeker.onward(step)
        return True

    def _narrowed(self, step: Step, missing: Missing) -> Step:
        """To the name that a side effect's id is for. Or the model may look up another thing that
        a result has named."""
        entry = self._menu[step.tool]
        is_plain = entry.acts and all(p.role != "prose" for p in entry.parameters)
        is_keyed = is_plain and missing.written and is_identifier(missing.parameter)
        others = {k: v for k, v in missing.written.items() if k != missing.parameter.name}
        name = self._known.unused_name(step.purpose, others) if is_keyed else ""
        return Step(step.tool, name) if name and self._known.worked() else step

    async def _again(self, step: Step, failure: Failure) -> list[dict[str, Any]] | None:
        """Empty if nothing may stand in for the call."""
        entry, strict = self._menu[step.tool], bool(self.mender.owed())
        if (mended := failure.mended) is not None:
            written = [mended]
            self.mender.respell(failure.call.arguments, mended)
        elif not failure.is_worth_refilling(is_its_own=self._dialogue.wrote(failure.call)):
            return []
        elif (filled := await self._filled(step, entry)) is None:
            return None
        else:
            written = [each for each in filled if not self._is_done(entry, each)]
        return written if all(failure.allows(entry, x, strict=strict) for x in written) else []

    def _make(self, entry: Entry, arguments: dict[str, Any], step: Step) -> None:
        self._calls.append(ToolCall(id_ := unique_id("", set()), entry.name, arguments))
        self._progress.made.append(id_)
        self._progress.awaited[id_] = list(step)

    def _is_apart(self, step: Step, written: list[dict[str, Any]]) -> bool:
        """Whether it needs nothing from the calls that are about to be made."""
        entry = self._menu[step.tool]
        coming = [value for call in self._calls for value in call.arguments.values()]
        if not written or any(self._is_done(entry, each) for each in written):
            # A look-up comes out the same if it lacks a result, unless its own line says as much.
            needed = [p.name for p in entry.parameters if p.required]
            figures = (each.get(name) for each in written for name in needed)
            is_meant = all(type(v) in (int, float) and occurs(v, step.purpose) for v in figures)
            return bool(written) and (entry.acts or (is_meant and bool(needed)))
        if self._calls[0].name == entry.name:
            return True
        text = self._known.all_text()
        return all(occurs(v, text) and v not in coming for each in written for v in each.values())

    def _is_done(self, entry: Entry, arguments: dict[str, Any]) -> bool:
        if entry.acts:
            is_rival = self._is_rival(entry, arguments)
            return is_rival or self._known.has_done(entry, arguments, self._calls)
        coming = (entry.without_defaults(c.arguments) for c in self._calls if c.name == entry.name)
        known = self._known
        is_known = known.has_read(entry, arguments) or Misses(known, entry).has(arguments)
        return is_known or entry.without_defaults(arguments) in coming

    def _is_rival(self, entry: Entry, arguments: dict[str, Any]) -> bool:
        """Whether it is for another item of a list, of which the user wanted one."""
        request, known = self._wording.request, self._known
        made = [*(known.calls[result.call_id] for result in known.worked()), *self._calls]
        return not choices.EACH.search(request) and any(
            call.name == entry.name
            and (value := arguments.get(p.name)) != call.arguments.get(p.name)
            and not (p.choices or occurs(value, request))
            and str(call.arguments.get(p.name)) in choices.options_for(p, value, known)
            for call in made
            for p in entry.parameters
        )

    async def _filled(self, step: Step, entry: Entry) -> list[dict[str, Any]] | None:
        """None if its recipient has to be looked up first."""
        progress, has_body = self._progress, any(p.is_body for p in entry.parameters)
        lines = [tool for tool, _ in [*progress.todo, *progress.awaited.values()]].count(step.tool)
        is_listing = all(map(_LISTING.search, (step.purpose, self._wording.request)))
        is_listing &= not has_body and step.tool in progress.wanted
        several = lines == 1 and bool(choices.EACH.search(step.purpose) or is_listing)
        several |= not entry.acts and choices.is_for_each(entry, self._known)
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
        evidence = self._known.evidence(self._dialogue.dates, strict=bool(self.mender.owed()))
        filler = Filler(self._dialogue, self._known, evidence, self._wording.language)
        # A task for one tool alone gives its values, and they may need rewording.
        copy = bool(self._known.calls) or any(tool != step.tool for tool, _ in progress.todo)
        is_alone = entry.acts and lines == 1 and not several and self._known.given_to(entry) == "[]"
        if is_alone and (copies := recipients.copies_asked_for(self._wording.request, entry)):
            entry = entry.requiring(copies)
        written = await filler.arguments(step, entry, settled, several=several, copy=copy)
        may_choose = entry.acts and (entry.kinds or self._known.calls)
        for flag in (p for p in entry.parameters if may_choose and not p.required):
            await self._keep_if_asked_for(flag, written)
        is_one = lines == len(written) == 1 and self._known.given_to(entry) == "[]"
        if may_choose and (is_one or not choices.EACH.search(self._wording.request)):
            for arguments in written:
                await self._confirm(entry, arguments, is_one=is_one)
        return written

    async def _keep_if_asked_for(self, flag: Parameter, written: list[dict[str, Any]]) -> None:
        turned_on = [each for each in written if each.get(flag.name) is True]
        if not turned_on or flag.is_default(True):
            return
        said = f"{self._known.instructions}\n{self._known.said()}".strip()
        if not await choices.is_asked_for(self._dialogue, said, flag):
            for arguments in turned_on:
                del arguments[flag.name]

    async def _confirm(self, entry: Entry, arguments: dict[str, Any], *, is_one: bool) -> None:
        for parameter in (p for p in entry.parameters if p.name in arguments):
            value = arguments[parameter.name]
            if value == parameter.schema.get("default"):
                continue
            options = choices.options_for(parameter, value, self._known)
            if is_one and not options:
                options = choices.by_post(parameter, value, self._known)
            if options:
                question = choices.Question(self._dialogue, self._known, entry, parameter, options)
                chosen = await question.confirmed(value)
                if chosen is None:
                    which = self._wording.say("which", parameter.name, ", ".join(options))
                    raise Lacking(self._wording.say("missing", which))
                arguments[parameter.name] = chosen

    async def _address(self, step: Step, contacts: list[recipients.Contact]) -> str | None:
        names = recipients.candidates(self._wording.request, step.purpose, contacts)
        question = f"{step.tool}: {step.purpose}\nWho is it for: {' or '.join(names)}? "
        question += 'Give JSON of "name".'
        name = await self._dialogue.choose(question, "name", names) if names[1:] else names[0]
        for each in contacts:
            if each.name == name:
                return each.address
        if name is None or not self._progress.may_mend():
            raise Lacking(self._wording.say("missing", self._wording.say("recipient")))
        if not self._calls:
            tool, entry = next(p for p in self._menu.items() if p[1].name == contacts[0].call.name)
            self._make(entry, contacts[0].arguments_for(name), Step(tool, name))
        return None

"""Says which of a request's cases each side effect of a list belongs to."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from callwright.capabilities.guided import orders
from callwright.capabilities.guided.checklist import Step
from callwright.capabilities.guided.intent import Intent
from callwright.capabilities.guided.marks import ANYWAY
from callwright.capabilities.guided.menu import Entry
from callwright.capabilities.guided.overrides import is_only_a_figure
from callwright.capabilities.guided.provisos import Proviso

_AND = re.compile(r"(?i)\band\b| then |[,，]|并|同时|.再")
# The place of a side effect that comes before any condition.
FIRST = -1


@dataclass
class Effect:
    """A side effect's step, and what the list has between it and the one before."""

    step: Step = field(default=Step("", ""))
    before: list[Step] = field(default_factory=list)
    # Each `if`, and the look-ups that follow the first of them.
    tests: list[Step] = field(default_factory=list)
    follows_else: bool = False
    # Its index among the request's cases.
    case: int | None = None


class Placer:
    def __init__(self, request: str, menu: Mapping[str, Entry], intent: Intent) -> None:
        self._request, self._menu, self._intent = request, menu, intent

    async def place(self, effects: list[Effect], cases: list[Proviso]) -> bool:
        """Sets each one's case. False if the words and the model disagree about the only one."""
        self._place_by_words(effects, cases)
        doubted = [effect for effect in effects if await self._is_doubted(effect, effects, cases)]
        for effect in doubted:
            effect.case = None
        await self._place_ahead(effects, cases[0])
        await self._place_by_asking(effects, cases)
        if doubted and len(effects) == 1 and effects[0].case is None:
            return False
        _place_in_order(effects, cases, self._idle(effects, cases))
        return True

    def _place_by_words(self, effects: list[Effect], cases: list[Proviso]) -> None:
        tools = dict.fromkeys(effect.step.tool for effect in effects)
        for tool in tools:
            own = [effect for effect in effects if effect.step.tool == tool]
            named = [at for at, case in enumerate(cases) if self._is_named(case.then, tool)]
            if named and len(tools) == 1:
                named = sorted(
                    {*named, *(n for n, x in enumerate(cases) if is_only_a_figure(x.then))}
                )
            is_each = len(own) == len(cases) and cases[-1].condition != ANYWAY
            if (
                len(tools) == 1 and is_each and not self._idle(effects, cases)
            ):  # As in "otherwise just one".
                named = [*range(len(cases))]
            if len(named) == len(own) > 1:
                for effect, at in zip(own, named, strict=True):
                    effect.case, effect.step = at, _for_case(effect.step, cases, at)
            elif len(named) == 1 and (len(own) == 1 or not cases[1:]):
                tested = next((at for at, each in enumerate(own) if each.tests), 0)
                for effect in own[tested:]:
                    effect.case = named[0]
            elif named[1:] and len(own) == 1 == len(tools):  # It has listed one for all.
                own[0].case, own[0].step = named[0], Step(tool, cases[named[0]].then)
                effects += [Effect(Step(tool, cases[at].then), case=at) for at in named[1:]]

    def _idle(self, effects: list[Effect], cases: list[Proviso]) -> list[Proviso]:
        """Those that ask for none of these. "Tell me" may ask for a message."""
        sends = any("send" in self._menu[effect.step.tool].kinds for effect in effects)
        idle = [case for case in cases if case.only_tells and not sends]
        return idle if any(case not in idle and case.condition != ANYWAY for case in cases) else []

    def is_named_before(self, effect: Effect, first: Proviso) -> bool:
        tool = effect.step.tool
        return self._is_named(self._opening(first), tool) and not self._is_named(first.then, tool)

    def _opening(self, first: Proviso) -> str:
        before = self._request.partition(first.then)[0] if first.then else ""
        return before.replace(first.condition, "")

    def _is_named(self, words: str, tool: str) -> bool:
        """By words that no other side effect has a claim to."""
        others = [self._menu[each] for each in self._intent.acts if each != tool]
        return orders.singles_out(words, self._menu[tool], others)

    async def _is_doubted(self, own: Effect, effects: list[Effect], cases: list[Proviso]) -> bool:
        """One word may put it in a later case than the list does: "either way, tell me about the
        order" does not ask for `refund_order`."""
        if not own.case or cases[own.case].then in own.step.purpose:
            return False
        if own is not effects[0] and cases[own.case].condition != ANYWAY:
            return False
        return await self._intent.of(cases[own.case].then) != own.step.tool

    async def _place_by_asking(self, effects: list[Effect], cases: list[Proviso]) -> None:
        for at, case in enumerate(cases if cases[1:] else ()):
            left = [effect for effect in effects if effect.case is None]
            if left and case.then and all(effect.case != at for effect in effects):
                chosen = await self._intent.of(case.then)
                for effect in [each for each in left if each.step.tool == chosen][:1]:
                    effect.case = at

    async def _place_ahead(self, effects: list[Effect], first: Proviso) -> None:
        """One that is ordered before the condition, which is for another."""
        if not first.then or _AND.search(first.then):
            return
        tested = next((at for at, effect in enumerate(effects) if effect.tests), 0)
        intent, opening = self._intent, self._opening(first)
        for at, effect in enumerate(effects):
            others = [each for each in effects if each is not effect and each.case in (0, None)]
            is_ahead = at < tested or self.is_named_before(effect, first)
            if effect.case is None and others and is_ahead:
                is_for_another = any(each.case == 0 for each in others) or (
                    await intent.of(first.then) in {each.step.tool for each in others}
                )
                if is_for_another and (at < tested or await intent.of(opening) == effect.step.tool):
                    effect.case = FIRST


def _for_case(step: Step, cases: list[Proviso], at: int) -> Step:
    """The list may have the values of two cases either way round."""
    own, pieces = cases[at].then, re.findall(r"\d+|[A-Za-z]{3,}|[\u4e00-\u9fff]", step.purpose)
    is_swapped = any(x not in own and x in case.then for x in pieces for case in cases)
    return Step(step.tool, own if is_swapped else f"{step.purpose} ({own})")


def _place_in_order(effects: list[Effect], cases: list[Proviso], idle: list[Proviso]) -> None:
    """Where nothing else tells, a step goes with the one before, or opens a case that has none."""
    tested = [at for at, case in enumerate(cases) if case.condition != ANYWAY and case not in idle]
    for at, effect in enumerate(effects):
        if effect.case is None:
            earlier = max({each.case or 0 for each in effects[:at]} & {*tested}, default=FIRST)
            free = [n for n in tested if all(each.case != n for each in effects)]
            left = sum(each.case is None for each in effects)
            is_new = effect.follows_else or effect.tests or earlier == FIRST or len(free) >= left
            effect.case = free[0] if free and is_new else max(earlier, 0)

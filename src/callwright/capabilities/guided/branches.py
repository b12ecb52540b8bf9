"""Puts each side effect of a list under the condition that the request sets for it.

The model leaves an `if` out, lists two cases the wrong way round, or puts under one an order that
stands either way. So the cases are the request's, and the list gives only their steps.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from callwright.capabilities.guided import orders, tiers
from callwright.capabilities.guided.checklist import ELSE, END, IF, Step
from callwright.capabilities.guided.comparing import Comparison
from callwright.capabilities.guided.intent import Intent
from callwright.capabilities.guided.menu import Entry
from callwright.capabilities.guided.provisos import (
    ANYWAY,
    OTHERWISE,
    Proviso,
    cases_in,
    has_otherwise,
)

_DENIES = re.compile(r"(?i)\b(?:not?|never)\b|n['’]t|!=|[不没未]")
_AND = re.compile(r"(?i)\b(?:and|also|too)\b| then |[,，]|并|同时|.再|也")
# The place of a side effect that comes before any condition.
_FIRST = -1


@dataclass
class _Effect:
    """A side effect's step, and what the list has between it and the one before."""

    step: Step = field(default=Step("", ""))
    before: list[Step] = field(default_factory=list)
    # Each `if`, and the look-ups that follow the first of them.
    tests: list[Step] = field(default_factory=list)
    follows_else: bool = False
    # Its index among the request's cases.
    case: int | None = None


class Branches:
    def __init__(self, request: str, menu: Mapping[str, Entry], intent: Intent) -> None:
        self._request, self._menu, self._intent = request, menu, intent

    async def held(self, steps: list[Step]) -> list[Step] | None:
        """None if there are two cases, and nothing says when to take which."""
        *effects, rest = self._effects(steps)
        entries = [self._menu[effect.step.tool] for effect in effects]
        may_quote = any(p.role == "prose" for entry in entries for p in entry.parameters)
        cases = _in_force(cases_in(self._request, may_quote=may_quote))
        if not (effects and cases):
            return self._as_listed(steps, effects)
        has_else = any(effect.follows_else for effect in effects)
        if has_else and len(cases) == 1 and not cases[0].is_turned:
            cases.append(Proviso(OTHERWISE, ""))
        self._place_by_words(effects, cases)
        doubted = [effect for effect in effects if await self._is_doubted(effect, effects, cases)]
        for effect in doubted:
            effect.case = None
        await self._place_ahead(effects, cases[0])
        await self._place_by_asking(effects, cases)
        if any(effect.case is None and not effects[1:] for effect in doubted):
            return None
        _place_in_order(effects, cases)
        return tiers.ordered([*_written(effects, cases), *rest.before])

    def _effects(self, steps: list[Step]) -> list[_Effect]:
        """The last holds only what follows the others."""
        effects = [_Effect()]
        for step in steps:
            last = effects[-1]
            if step.tool == ELSE:
                last.follows_else = True
            elif step.tool in self._intent.acts:
                last.step = step
                effects.append(_Effect())
            else:
                (last.tests if step.tool == IF or last.tests else last.before).append(step)
        return effects

    def _as_listed(self, steps: list[Step], effects: list[_Effect]) -> list[Step] | None:
        tools = [step.tool for step in steps]
        if ELSE in tools:
            return steps if IF in tools[: tools.index(ELSE)] or not effects else None
        cases = [at for at, t in enumerate(tools) if t in self._intent.acts and IF in tools[:at]]
        if has_otherwise(self._request) and tools.count(IF) == 1 and cases[1:]:  # Or it does both.
            steps.insert(cases[-2] + 1, Step(ELSE, ""))
        return tiers.ordered(steps)

    def _place_by_words(self, effects: list[_Effect], cases: list[Proviso]) -> None:
        tools = dict.fromkeys(effect.step.tool for effect in effects)
        for tool in tools:
            own = [effect for effect in effects if effect.step.tool == tool]
            named = [at for at, case in enumerate(cases) if self._is_named(case.then, tool)]
            is_each = len(own) == len(cases) and cases[-1].condition != ANYWAY
            if len(tools) == 1 and is_each:  # As in "otherwise just one".
                named = [*range(len(cases))]
            if len(named) == len(own) > 1:
                # The list may have their values either way round.
                for effect, at in zip(own, named, strict=True):
                    effect.case, effect.step = at, Step(tool, cases[at].then)
            elif len(named) == 1 and (len(own) == 1 or not cases[1:]):
                for effect in own:
                    effect.case = named[0]
            elif named[1:] and len(own) == 1 == len(tools):  # It has listed one for all.
                own[0].case, own[0].step = named[0], Step(tool, cases[named[0]].then)
                effects += [_Effect(Step(tool, cases[at].then), case=at) for at in named[1:]]

    def _is_named(self, words: str, tool: str) -> bool:
        """By words that no other side effect has a claim to."""
        others = [self._menu[each] for each in self._intent.acts if each != tool]
        return orders.singles_out(words, self._menu[tool], others)

    async def _is_doubted(self, own: _Effect, effects: list[_Effect], cases: list[Proviso]) -> bool:
        """One word may put it in a later case than the list does: "either way, tell me about the
        order" does not ask for `refund_order`."""
        if not own.case or own.step.purpose == cases[own.case].then:
            return False
        if own is not effects[0] and cases[own.case].condition != ANYWAY:
            return False
        return await self._intent.of(cases[own.case].then) != own.step.tool

    async def _place_by_asking(self, effects: list[_Effect], cases: list[Proviso]) -> None:
        for at, case in enumerate(cases if cases[1:] else ()):
            left = [effect for effect in effects if effect.case is None]
            if left and case.then and all(effect.case != at for effect in effects):
                chosen = await self._intent.of(case.then)
                for effect in [each for each in left if each.step.tool == chosen][:1]:
                    effect.case = at

    async def _place_ahead(self, effects: list[_Effect], first: Proviso) -> None:
        """One that is ordered before the condition, which is for another."""
        if not first.then:
            return
        opening = self._request.partition(first.then)[0].replace(first.condition, "")
        tested = next((at for at, effect in enumerate(effects) if effect.tests), 0)
        intent = self._intent
        for at, effect in enumerate(effects):
            others = [each for each in effects if each is not effect and each.case in (0, None)]
            is_ahead = at < tested or self._is_named(opening, effect.step.tool)
            if effect.case is None and others and is_ahead and not _AND.search(first.then):
                is_for_another = any(each.case == 0 for each in others) or (
                    await intent.of(first.then) in {each.step.tool for each in others}
                )
                if is_for_another and (at < tested or await intent.of(opening) == effect.step.tool):
                    effect.case = _FIRST


def _place_in_order(effects: list[_Effect], cases: list[Proviso]) -> None:
    """Where nothing else tells, a step goes with the one before, or opens a case that has none."""
    tested = [at for at, case in enumerate(cases) if case.condition != ANYWAY]
    for at, effect in enumerate(effects):
        if effect.case is None:
            earlier = max({each.case or 0 for each in effects[:at]} & {*tested}, default=_FIRST)
            free = [n for n in tested if all(each.case != n for each in effects)]
            left = sum(each.case is None for each in effects)
            is_new = effect.follows_else or effect.tests or earlier == _FIRST or len(free) >= left
            effect.case = free[0] if free and is_new else max(earlier, 0)


def _in_force(cases: list[Proviso]) -> list[Proviso]:
    """Without those in which nothing is to be done."""
    if not cases:
        return []
    first, *later = cases
    later = [case for case in later if not case.is_idle]
    if first.is_idle and later and later[0].condition == OTHERWISE:
        first = first._replace(then=later.pop(0).then)
    return [first, *later]


def _written(effects: list[_Effect], cases: list[Proviso]) -> Iterator[Step]:
    yield from effects[0].before
    effects[0].before = []
    places = [effect.case or 0 for effect in effects]
    for at in range(_FIRST, max(places) + 1):
        own = [effect for effect in effects if effect.case == at]
        if at > 0:
            yield Step(ELSE if _is_exclusive(cases, at) else END, "")
        if not own and at >= 0 and cases[at].condition not in (OTHERWISE, ANYWAY):
            # Its test matters only to a later case that it would rule out.
            yield from [Step(IF, cases[at].condition)] * _is_exclusive(cases, at + 1)
        for effect in own:
            yield from effect.before
            if at == _FIRST or cases[at].condition in (OTHERWISE, ANYWAY):
                yield from (step for step in effect.tests if step.tool != IF)
            elif effect is own[0]:
                is_in_order = places == sorted(places) and not effect.follows_else
                yield from _tests(
                    effect.tests, cases[at], is_sure=is_in_order, is_one=not cases[1:]
                )
                yield from (Step(IF, each) for each in cases[at].further)
            else:
                yield from effect.tests
            yield effect.step


def _tests(listed: list[Step], case: Proviso, *, is_sure: bool, is_one: bool) -> list[Step]:
    """The list's own are kept where they can be, since they name what to read from the results."""
    conditions = [step.purpose for step in listed if step.tool == IF]
    is_reversed = not is_one and any(
        bool(_DENIES.search(each)) != bool(_DENIES.search(case.condition))
        for each in conditions
        if not Comparison.in_words(case.condition)
    )
    corrected = [case.corrected(each) for each in conditions]
    if is_reversed or not (is_sure and conditions) or case.condition in corrected:
        return [*(step for step in listed if step.tool != IF), Step(IF, case.condition)]
    return [Step(IF, corrected.pop(0)) if step.tool == IF else step for step in listed]


def _is_exclusive(cases: Sequence[Proviso], at: int) -> bool:
    """Whether it is taken only if the case before it was not, as the second of two tiers is."""
    if cases[at].condition == ANYWAY:
        return False
    if any(case.condition == OTHERWISE for case in cases[at:]):
        return True
    before, own = (cases[n].condition for n in (at - 1, at))
    first, second = Comparison.in_words(before), Comparison.in_words(own)
    if first and second:
        return second.left in ("", first.left) and not tiers.is_stricter(second, first)
    return bool(_DENIES.search(before)) != bool(_DENIES.search(own)) and _is_about_one(before, own)


def _is_about_one(first: str, second: str) -> bool:
    """As "it is late" and "it is not late" are."""
    words = re.findall(r"[a-z]{4,}|\d+|[\u4e00-\u9fff]", _DENIES.sub("", second.lower()))
    return all(word in first.lower() for word in words)

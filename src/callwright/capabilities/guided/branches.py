"""Puts each side effect of a list under the condition that the request sets for it.

The model leaves an `if` out, lists two cases the wrong way round, or puts under one an order that
stands either way. So the cases are the request's, and the list gives only their steps. Where the
list has more cases than can be read from the request, it stands as it is.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from callwright.capabilities.guided import tiers
from callwright.capabilities.guided.characters import simplified
from callwright.capabilities.guided.checklist import ELSE, END, IF, Step
from callwright.capabilities.guided.comparing import JOINT, Comparison
from callwright.capabilities.guided.intent import Intent
from callwright.capabilities.guided.marks import ANYWAY, OTHERWISE
from callwright.capabilities.guided.menu import Entry
from callwright.capabilities.guided.overrides import changes_a_figure
from callwright.capabilities.guided.placing import FIRST, Effect, Placer
from callwright.capabilities.guided.provisos import Proviso, cases_in, has_otherwise

_DENIES = re.compile(r"(?i)\b(?:not?|never)\b|n['’]t|!=|[不没未]")
# With these, a request says more than is read from it.
_INVOLVED = re.compile(
    r"(?i)\b(?:instead|make it|same (?:for|with|goes)|whoever|whichever|each (?:one|of them) if)\b"
    r"|, or [^,.]*\bif\b|谁[^。]*谁|也一样|吧，(?:如果|要是)[^。]*改[成为]"
)


class Branches:
    def __init__(self, request: str, menu: Mapping[str, Entry], intent: Intent) -> None:
        self._request, self._menu, self._intent = simplified(request), menu, intent
        self._as_typed = request

    async def held(self, steps: list[Step]) -> list[Step] | None:
        """None if there are two cases, and nothing says when to take which."""
        *effects, rest = self._effects(steps)
        if not effects:
            return self._as_listed(steps, [])
        entries = [self._menu[effect.step.tool] for effect in effects]
        may_quote = any(p.role == "prose" for entry in entries for p in entry.parameters)
        cases = _in_force(cases_in(self._request, may_quote=may_quote))
        branches = 1 + sum(bool(each.follows_else or each.tests) for each in effects[1:])
        has_its_own = effects[0].tests and branches > 1
        counts = (p for e in entries for p in e.parameters if p.place.kinds & {"integer", "number"})
        is_a_message = may_quote and all(p.role == "id" for p in counts)
        if not is_a_message and changes_a_figure(self._request):
            return self._as_listed(steps, effects) if has_its_own else None
        if not cases:
            return self._as_listed(steps, effects)
        placer = Placer(self._request, self._menu, self._intent)
        is_involved = _INVOLVED.search(self._request)
        if is_involved and (effects[1:] or placer.is_named_before(effects[0], cases[0])):
            return self._as_listed(steps, effects) if has_its_own else None
        if branches > len(cases) and (has_its_own or ELSE in dict(steps)):
            is_sure = not (cases[0].is_turned or cases[0].further)
            return self._as_listed(steps, effects) if is_sure else None
        if not await placer.place(effects, cases):
            return None
        for effect, case in product(effects, cases):
            effect.step = self._unsimplified(effect.step, case.then)
        return tiers.ordered([*_written(effects, cases), *rest.before])

    def _unsimplified(self, step: Step, words: str) -> Step:
        """The model copies a name or a message from its step."""
        at = self._request.find(words)
        typed = self._as_typed[at : at + len(words)] if at >= 0 else words
        return step._replace(purpose=step.purpose.replace(words, typed))

    def _effects(self, steps: list[Step]) -> list[Effect]:
        """The last holds only what follows the others."""
        effects = [Effect()]
        for step in steps:
            last = effects[-1]
            if step.tool == ELSE:
                last.follows_else = True
            elif step.tool in self._intent.acts:
                last.step = step
                effects.append(Effect())
            else:
                (last.tests if step.tool == IF or last.tests else last.before).append(step)
        return effects

    def _as_listed(self, steps: list[Step], effects: list[Effect]) -> list[Step] | None:
        tools = [step.tool for step in steps]
        if ELSE in tools and effects and IF not in tools[: tools.index(ELSE)]:
            return None
        cases = [at for at, t in enumerate(tools) if t in self._intent.acts and IF in tools[:at]]
        if ELSE not in tools and tools.count(IF) > 1:
            # Or the look-up for a later test would be skipped with the first.
            for at, effect in reversed([*zip(cases, effects[-len(cases) :][1:], strict=False)]):
                steps[at + 1 : at + 1] = [Step(END, "")] * bool(effect.tests and effect.before)
        elif ELSE not in tools and cases[1:] and has_otherwise(self._request):  # Or it does both.
            steps.insert(cases[-2] + 1, Step(ELSE, ""))
        return tiers.ordered(steps)


def _in_force(cases: list[Proviso]) -> list[Proviso]:
    """Without those in which nothing is to be done."""
    if not cases:
        return []
    first, *later = cases
    later = [case for case in later if not case.is_idle]
    if first.is_idle and later and later[0].condition == OTHERWISE:
        first = first._replace(then=later.pop(0).then)
    return [first, *later]


def _written(effects: list[Effect], cases: list[Proviso]) -> Iterator[Step]:
    yield from effects[0].before
    effects[0].before = []
    places = [effect.case or 0 for effect in effects]
    # An "only if" with no side effect of its own holds back those that follow.
    guards_all = cases[0].is_only and 0 not in places
    for at in range(FIRST, max(places) + 1):
        own = [effect for effect in effects if effect.case == at]
        # With a look-up of its own, it is about something else.
        is_apart = own and own[0].before and own[0].tests and not own[0].follows_else
        is_apart = is_apart and all(case.condition != OTHERWISE for case in cases)
        if at > 0 and _is_exclusive(cases, at) and not is_apart:
            yield Step(ELSE, "")
        elif at > 0 and not guards_all:
            yield Step(END, "")
        if not own and at >= 0 and cases[at].condition not in (OTHERWISE, ANYWAY):
            # Any other test matters only to a later case that it would rule out.
            matters = (guards_all and at == 0) or _is_exclusive(cases, at + 1)
            yield from [Step(IF, cases[at].condition)] * matters
        for effect in own:
            yield from effect.before
            if at == FIRST or cases[at].condition in (OTHERWISE, ANYWAY):
                yield from (step for step in effect.tests if step.tool != IF)
            elif effect is own[0]:
                is_in_order = places == sorted(places) and (at > 0 or not effect.follows_else)
                yield from _tests(
                    effect.tests, cases[at], is_sure=is_in_order, is_one=not cases[1:]
                )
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
    further = [Step(IF, each) for each in case.further]
    if is_reversed or not (is_sure and conditions) or case.condition in corrected:
        return [*(step for step in listed if step.tool != IF), Step(IF, case.condition), *further]
    has_all = sum(len(JOINT.split(each)) for each in conditions) > len(further)
    kept = [Step(IF, corrected.pop(0)) if step.tool == IF else step for step in listed]
    return kept if has_all else kept + further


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

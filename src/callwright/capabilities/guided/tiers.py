"""Of "over 10, order one; over 20, order three", only the strictest that holds is meant."""

from callwright.capabilities.guided.checklist import ELSE, END, IF, Step
from callwright.capabilities.guided.comparing import Comparison, amount_in


def ordered(steps: list[Step]) -> list[Step]:
    """As they are, unless they end in tiers of one figure, for one tool."""
    start = next((at for at, step in enumerate(steps) if step.tool == IF), len(steps))
    rest = [step for step in steps[start:] if step.tool not in (ELSE, END)]
    last = steps[-2:] if len(rest) % 2 else []
    tiers = list(zip(rest[::2], rest[1::2], strict=False))
    read = [Comparison.of(test.purpose) or Comparison.in_words(test.purpose) for test, _ in tiers]
    limits = [each for each in read if each and _rank(each) is not None]
    is_tiered = (
        len(limits) == len(tiers) > 1
        and (not last or last[0].tool == ELSE)
        and len({(test.tool, step.tool) for test, step in tiers}) == 1
        and len({each.left for each in limits} - {""}) < 2
        and len({each.sign[0] for each in limits}) == 1
    )
    if not is_tiered:
        return steps
    ranked = sorted(zip(limits, tiers, strict=True), key=lambda pair: -(_rank(pair[0]) or 0))
    chain = [step for _, tier in ranked for step in (Step(ELSE, ""), *tier)]
    return [*steps[:start], *chain[1:], *last]


def is_stricter(one: Comparison, other: Comparison) -> bool:
    return one.sign[0] == other.sign[0] and (_rank(one) or 0) > (_rank(other) or 0)


def _rank(comparison: Comparison) -> float | None:
    limit, sign = amount_in(comparison.right), {">": 1, "<": -1}.get(comparison.sign[0])
    return sign * limit if sign and isinstance(limit, int | float) else None

"""Keeps opened skills whole in each request, though compaction or a plan's report cuts the view."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from callwright.capabilities import Completion, Message, Run, Send, Turn
from callwright.capabilities.compaction import TRIGGER
from callwright.messages import estimate_tokens

OPEN, MARK = "open_skill", "<skill name="


def room_for_skills(run: Run) -> int:
    return run.window // 2


def opened(run: Run) -> dict[str, str]:
    """The text of each by its call's id, earlier turns included: the latest ones that fit."""
    # A result that was passed back has no name.
    asked = {call.id for each in run.view.record for call in each.calls if call.name == OPEN}
    kept: dict[str, str] = {}
    room = room_for_skills(run)
    for id_, result in reversed(run.view.results.items()):
        is_skill = (result.name == OPEN or id_ in asked) and result.text.startswith(MARK)
        if is_skill and result.text not in kept.values():
            if (room := room - estimate_tokens(result.text)) < 0:
                break
            kept[id_] = result.text
    return dict(reversed(kept.items()))


async def send_with(skills: Mapping[str, str], run: Run, turn: Turn, send: Send) -> Completion:
    """A rewritten request is recorded whole, so none is rewritten without need."""
    view = run.view
    will_shrink = view.tokens + turn.overhead > turn.model.context_window / view.scale * TRIGGER
    # Guided steps rewrite every request anyway, and must not be asked twice.
    if not (will_shrink or turn.model.small or _cut(skills, view.messages)):
        reply = await send(turn)
        if not _cut(skills, view.messages):  # Or the server refused its size, and it was compacted.
            return reply
    overhead = turn.overhead + sum(map(estimate_tokens, skills.values()))
    return await send(turn.but(rewrite=partial(_restored, skills), overhead=overhead))


def _cut(skills: Mapping[str, str], messages: Sequence[Message]) -> dict[str, str]:
    shown = {each.call_id: each.text for each in messages if each.call_id in skills}
    return {id_: text for id_, text in skills.items() if text not in shown.get(id_, "")}


def _restored(skills: Mapping[str, str], messages: Sequence[Message]) -> list[Message]:
    """Each in its own place or, where a summary or a plan left it none, at the start."""
    cut = _cut(skills, messages)
    whole = [replace(m, text=cut.pop(m.call_id)) if m.call_id in cut else m for m in messages]
    rest = "\n\n".join(["[Skills that are open.]", *cut.values()])
    return [Message("user", rest), *whole] if cut else whole


async def carry_past_summary(call_ids: list[str], run: Run) -> None:
    """A later turn loads an earlier run only if the summary carries it, as it does for a call
    whose id it names."""
    view, kept = run.view, tuple(run.view.messages)
    rest = view.effects(), run.sources.runs_behind(kept)
    summary = view.condensed(kept, *rest)
    carried = view.condensed((*kept, Message("user", " ".join(call_ids))), *rest).carried
    if carried != summary.carried:
        await run.record(replace(summary, carried=carried))

"""What a conversation keeps of its earlier runs, so that a summary cuts none of them off."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from callwright import events as ev
from callwright.messages import Message, clip
from callwright.run.records import CallRecord

_RESULT_TOKENS = 100
_MOST_LINES = 50


@dataclass(frozen=True, slots=True)
class EarlierRun:
    id: str
    seq: int
    # Whether it may still gain events.
    open: bool
    has_documents: bool
    calls: dict[str, CallRecord]


def to_carry(runs: Iterable[EarlierRun], view: Iterable[Message]) -> dict[str, int]:
    """The runs that a summary cannot stand for, each with the last event that it took in.

    Those are the ones that may go on, and the ones that `read_result` may yet be asked about.
    """
    named = " ".join(message.call_id or message.text for message in view)
    return {
        run.id: run.seq
        for run in runs
        if run.open or run.has_documents or any(id_ in named for id_ in run.calls)
    }


def news(runs: Iterable[EarlierRun], summary: ev.Compacted, written_from: float) -> str:
    """What the earlier runs did after `summary` read them, and what they still wait for."""

    def unseen(run: EarlierRun, event: ev.Event) -> bool:
        if summary.carried is None:  # It does not say what it read, so the clock must.
            return event.time > written_from
        return event.seq > summary.carried.get(run.id, run.seq)

    def lines() -> Iterator[str]:
        for run in runs:
            for call in filter(lambda call: call.weighty, run.calls.values()):
                if call.finished is None:
                    doubt = "began, and may have taken effect" if call.started else ""
                    yield f"- {call} {doubt or 'still waits for approval'}. Do not ask again."
                elif unseen(run, call.finished):
                    told = clip(call.edit_note + call.finished.text, _RESULT_TOKENS)
                    yield f"- {call} has since ended ({call.finished.outcome}): {told}"

    if not (found := list(lines())):
        return ""
    more = [f"- and {len(found) - _MOST_LINES:,} more"] if len(found) > _MOST_LINES else []
    return "\n".join(
        ["[Calls from earlier turns, as they stand now:]", *found[:_MOST_LINES], *more]
    )

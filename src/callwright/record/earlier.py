"""What a conversation keeps of its earlier runs, so that a summary cuts none of them off."""

from collections.abc import Container, Iterable
from dataclasses import dataclass

from callwright import events as ev
from callwright.messages import Message, clip
from callwright.record.calls import CallRecord

WHILE_WAITING = 'Do not ask for it again. If the user drops it, use withdraw_call(id="{}").'
_RESULT_TOKENS = 100
_MOST_LINES = 50


@dataclass(frozen=True, slots=True)
class EarlierRun:
    id: str
    seq: int
    calls: dict[str, CallRecord]
    # Whether it may still gain events.
    open: bool
    has_documents: bool


def to_carry(
    runs: Iterable[EarlierRun], view: Iterable[Message], behind: Container[str]
) -> dict[str, int]:
    """The runs that a summary cannot stand for, each with the last event that it took in.

    Those are the ones that may go on, the ones that `read_result` may yet be asked about, and
    the ones `behind` an identifier in the view, which show where it came from.
    """
    named = " ".join(message.call_id or message.text for message in view)
    return {
        run.id: run.seq
        for run in runs
        if run.open
        or run.has_documents
        or run.id in behind
        or any(id_ in named for id_ in run.calls)
    }


def since(runs: Iterable[EarlierRun], summary: ev.Compacted, begun: float) -> list[CallRecord]:
    """The earlier runs' calls that are open, or ended after `summary` read them."""

    def unseen(run: EarlierRun, event: ev.Event) -> bool:
        if summary.carried is None:  # It does not say what it read, but its run had `begun`.
            return event.time > begun
        return event.seq > summary.carried.get(run.id, run.seq)

    return [
        call
        for run in runs
        for call in run.calls.values()
        if call.weighty and (call.finished is None or unseen(run, call.finished))
    ]


def account(calls: Iterable[CallRecord]) -> str:
    """A line on how each side effect, or call that needs approval, stands."""

    def line(call: CallRecord) -> str:
        if call.finished:
            told = clip(call.edit_note + call.finished.text, _RESULT_TOKENS)
            return f"- {call} ended ({call.finished.outcome}): {told}"
        if call.is_midway:
            return f"- {call} began, and waits for an answer. {WHILE_WAITING.format(call.id)}"
        if call.started:
            return f"- {call} began, and may have taken effect. Do not ask for it again."
        return f"- {call} still waits for approval. {WHILE_WAITING.format(call.id)}"

    weighty = [call for call in calls if call.weighty]
    more = [f"- and {len(weighty) - _MOST_LINES:,} more"] * (len(weighty) > _MOST_LINES)
    return "\n".join([*map(line, weighty[:_MOST_LINES]), *more])

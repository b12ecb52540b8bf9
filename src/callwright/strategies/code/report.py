"""What the model is told of a script: its output, and what the script itself could not know."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from callwright.errors import ToolError
from callwright.events import CallFinished
from callwright.messages import clip, to_json
from callwright.record.calls import CallRecord
from callwright.strategies.steps import edits

_MOST_NAMED, _MOST_MEDIA = 5, 10
_ERROR_TOKENS, _BRIEF_TOKENS = 400, 100
_AGAIN = (
    "Correct the script and run it again whole: a call that succeeded, if it is made with the same "
    "arguments, gives its result again and is not repeated."
)


def report(printed: str, value: Any, failure: str, calls: Sequence[CallRecord]) -> Any:
    """What matters most comes first, since a long result is cut."""
    finished = [call.finished for call in calls if call.finished]
    last = "" if value is None else value if isinstance(value, str) else to_json(value)
    output = "\n".join(filter(None, [printed.removesuffix("\n"), last]))
    remarks = [*_remarks(calls, finished, failure)]
    if failure:
        before = output and f"It had printed:\n{clip(output, _ERROR_TOKENS)}"
        lines = [f"The script failed. {clip(failure, _ERROR_TOKENS)}", *remarks, before, _AGAIN]
        raise ToolError("\n".join(filter(None, lines)))
    text = "\n".join([*remarks, output or "It printed nothing."])
    media = [item for result in finished for item in result.media][-_MOST_MEDIA:]
    return [text, *media] if media else text


def _remarks(
    calls: Sequence[CallRecord], finished: list[CallFinished], failure: str
) -> Iterator[str]:
    if made := Counter(result.name for result in finished if result.outcome == "ok"):
        yield f"[Calls that succeeded: {', '.join(f'{n} ×{k:,}' for n, k in made.items())}]"
    # A script that catches an error may go on to print that all went well.
    if failed := [call for call in calls if call.finished and call.finished.is_error]:
        yield f"[Calls that did not: {len(failed):,}]"
        for call in failed[:_MOST_NAMED]:
            assert call.finished
            why = "" if call.finished.text in failure else f": {call.finished.text}"
            yield f"- {call}{clip(why, _BRIEF_TOKENS)}"
    yield from edits(finished, [f"{call.name}: " for call in calls])
    if old := [call for call in calls if call.finished and call.finished.outcome == "reused"]:
        yield f"[Calls that were made before, and gave their results from then: {len(old):,}]"
        for call in old[:_MOST_NAMED]:
            yield f'- {call}. Only if you mean a second one, use call_again(id="{call.id}").'

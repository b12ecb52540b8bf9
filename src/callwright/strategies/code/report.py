"""What the model is told of a script: its output, and what the script itself could not know."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from callwright.errors import ToolError
from callwright.events import CallFinished
from callwright.messages import ToolCall, clip, to_json
from callwright.strategies.steps import edits
from callwright.tools.validation import shorten

Calls = Sequence[tuple[ToolCall, CallFinished]]

_MOST_NAMED, _MOST_MEDIA = 5, 10
_ERROR_TOKENS, _BRIEF_TOKENS = 400, 100
_AGAIN = (
    "Correct the script and run it again whole: a call that succeeded, if it is made with the same "
    "arguments, gives its result again and is not repeated."
)


def report(printed: str, value: Any, failure: str, calls: Calls) -> Any:
    """What matters most comes first, since a long result is cut."""
    last = "" if value is None else value if isinstance(value, str) else to_json(value)
    output = "\n".join(filter(None, [printed.removesuffix("\n"), last]))
    remarks = [*_remarks(calls, failure)]
    if failure:
        before = output and f"It had printed:\n{clip(output, _ERROR_TOKENS)}"
        lines = [f"The script failed. {clip(failure, _ERROR_TOKENS)}", *remarks, before, _AGAIN]
        raise ToolError("\n".join(filter(None, lines)))
    text = "\n".join([*remarks, output or "It printed nothing."])
    media = [item for _, result in calls for item in result.media][-_MOST_MEDIA:]
    return [text, *media] if media else text


def _remarks(calls: Calls, failure: str) -> Iterator[str]:
    if made := Counter(call.name for call, result in calls if result.outcome == "ok"):
        yield f"[Calls that succeeded: {', '.join(f'{n} ×{k:,}' for n, k in made.items())}]"
    # A script that catches an error may go on to print that all went well.
    if failed := [(call, result.text) for call, result in calls if result.is_error]:
        yield f"[Calls that did not: {len(failed):,}]"
        for call, why in failed[:_MOST_NAMED]:
            yield f"- {_brief(call)}" + f": {clip(why, _BRIEF_TOKENS)}" * (why not in failure)
    yield from edits([result for _, result in calls], [f"{call.name}: " for call, _ in calls])
    if old := [call for call, result in calls if result.outcome == "reused"]:
        yield f"[Calls that were made before, and gave their results from then: {len(old):,}]"
        if len(old) > _MOST_NAMED:  # So that a stale look-up shows beside a long loop.
            old = list({call.name: call for call in old}.values())
        for call in old[:_MOST_NAMED]:
            yield f'- {_brief(call)}. Only if you mean a second one: call_again(id="{call.id}")'


def _brief(call: ToolCall) -> str:
    return f"{call.name}({shorten(to_json(call.arguments), 160)})"

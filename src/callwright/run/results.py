"""Large results: the model sees a preview, reads more on request, and passes them by reference."""

import json
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from callwright import background
from callwright.errors import ToolError
from callwright.messages import clip, estimate_tokens, to_json
from callwright.record.conversation import FIRST_TASK, Conversation
from callwright.run.limits import Limits
from callwright.run.setup import Composite, parameters
from callwright.tools.validation import shorten

if TYPE_CHECKING:
    from callwright.run.run import Run

_MAX_QUERY_LENGTH = 2000
_SHAPE_KEYS = 30
# A filter, a projection, a slice or a function, which nobody means as words to find.
_JMESPATH = re.compile(
    r"\[(\?|\*?\]|-?\d*:)|\[-?\d+\]\.|^\s*(sum|avg|length|(max|min|sort)(_by)?|keys|values)\("
)


def budget_for(limits: Limits, window: int) -> int:
    return max(200, min(limits.result_tokens, window // 8))


def preview(result_id: str, text: str, budget: int) -> str:
    """What the model sees of a result that is over `budget` tokens; otherwise nothing."""
    if len(text) <= budget or estimate_tokens(text) <= budget:
        return ""
    value = structured(text)
    reference = f'{{"$result": "{result_id}"'
    if isinstance(value, str):
        return (
            f"{clip(text, budget // 2)}\n\n[Only part of {len(text):,} characters. Use "
            f'read_result(id="{result_id}") with start, or with words to find as query. To give '
            f"all of it to a tool, pass {reference}}} as the argument.]"
        )
    return (
        f"[A large result, not shown whole: {len(text):,} characters.]\n"
        f"Shape: {clip(_shape(value, 0), budget // 8)}\n"
        f"First items: {clip(to_json(_sample(value, 0)), budget // 6)}\n"
        f'Read more with read_result(id="{result_id}", query=JMESPath). Never copy this data into '
        f'arguments: pass {reference}, "query": "JMESPath, optional"}} in place of the value.'
    )


def structured(value: Any) -> Any:
    """Many tools return their JSON as text."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _shape(value: Any, depth: int) -> str:
    if isinstance(value, list):
        return f"list of {len(value):,}" + (
            f" × {_shape(value[0], depth + 1)}" if value and depth < 6 else ""
        )
    if isinstance(value, dict) and depth < 6:
        keys = list(value)[:_SHAPE_KEYS]
        more = f", … {len(value):,} keys in all" if len(value) > len(keys) else ""
        return (
            "{" + ", ".join(f"{key}: {_shape(value[key], depth + 1)}" for key in keys) + more + "}"
        )
    return "null" if value is None else type(value).__name__


def _sample(value: Any, depth: int) -> Any:
    if isinstance(value, list | dict) and depth > 6:
        return "…"
    if isinstance(value, list):
        return [_sample(item, depth + 1) for item in value[:3]]
    if isinstance(value, dict):
        return {key: _sample(value[key], depth + 1) for key in list(value)[:_SHAPE_KEYS]}
    return shorten(value) if isinstance(value, str) else value


def look_up(conversation: Conversation, name: str) -> Any:
    """The value of a call, a plan's step, a document or the first request."""
    if step := conversation.plan_steps.get(name):
        values = [conversation.results[call_id].value for call_id in step.call_ids]
        return values if step.repeats else values[0]
    if name in conversation.documents:
        return "\n\n".join(conversation.documents[name])
    if name == FIRST_TASK:
        return conversation.first_task
    result = conversation.results.get(name)
    if result is None or result.is_error:
        raise ToolError(f"There is no successful result with the id {shorten(name)!r}.")
    return result.value


def select(value: Any, query: str) -> Any:
    import jmespath

    try:
        if len(query) > _MAX_QUERY_LENGTH:
            raise ValueError(f"it is over {_MAX_QUERY_LENGTH} characters long")
        return jmespath.search(query, structured(value))
    except (ValueError, TypeError, RecursionError) as error:
        raise ToolError(
            f"The JMESPath query cannot be used: {shorten(str(error), 400)}\n"
            "An example: items[?status=='open'].id. Put a key that is not ASCII in double quotes."
        ) from None


def resolve(conversation: Conversation, value: Any) -> Any:
    """Replace each `{"$result": id, "query": ...}` with what it refers to."""
    if isinstance(value, list):
        return [resolve(conversation, item) for item in value]
    # Where the schema asks for a string, models write the reference as one.
    node = structured(value) if isinstance(value, str) and '"$result"' in value[:20] else value
    if not isinstance(node, dict):
        return value
    if not (isinstance(node.get("$result"), str) and node.keys() <= {"$result", "query"}):
        members = node.items()
        return {k: resolve(conversation, v) for k, v in members} if node is value else value
    found = look_up(conversation, node["$result"])
    if node.get("query") and (found := select(found, str(node["query"]))) is None:
        raise ToolError(
            f"The query {shorten(str(node['query']))!r} matches nothing in that result."
        )
    return found


async def _read(run: "Run", call_id: str, /, id: str, query: str = "", start: int = 0) -> str:
    conversation, budget = run.conversation, run.result_budget * 3 // 4

    def read() -> str:
        value = structured(look_up(conversation, id))
        if query and isinstance(value, str):
            if _JMESPATH.search(query):
                raise ToolError(
                    "That result is text, not JSON, so JMESPath cannot filter or add it up. Give "
                    "plain words to find, or no query to read it all, a piece at a time."
                )
            return _search(id, conversation.documents.get(id, [value]), query, budget)
        value = select(value, query) if query else value
        if isinstance(value, list):
            return _items(value, start, budget)
        text = value if isinstance(value, str) else to_json(value)
        piece = text[start : start + 3 * budget]
        piece = piece[: len(piece) * budget // max(budget, estimate_tokens(piece))]
        return piece + _position(start, len(piece), len(text), "characters")

    return await background.in_thread(read)


def _items(items: list[Any], start: int, budget: int) -> str:
    page: list[str] = []
    for item in items[start:]:
        text = to_json(item)
        budget -= estimate_tokens(text) + 1
        if budget < 0 and page:
            break
        page.append(text if budget >= 0 else clip(text, budget + estimate_tokens(text)))
    return f"[{','.join(page)}]" + _position(start, len(page), len(items), "items")


def _position(start: int, count: int, total: int, unit: str) -> str:
    if count == total:
        return ""
    more = f" Continue with start={start + count}." if start + count < total else ""
    return f"\n[{count:,} of {total:,} {unit}, from {start}.{more}]"


def _search(name: str, pages: list[str], query: str, budget: int) -> str:
    from callwright.tools.documents import find_passages

    found = [f"[page {p.page}] {p.text}" for p in find_passages({name: pages}, query, 5)]
    if not found:
        return "No passage holds those words."
    return clip("\n\n".join(found), budget) + "\n\n[The best passages only; others may match too.]"


READ_RESULT = Composite(
    _read,
    name="read_result",
    description="Read more of a result or a document that was not shown whole.",
    parameters=parameters(
        ["id"],
        id={"type": "string"},
        query={"type": "string", "description": "JMESPath for JSON; words to find for text."},
        start={"type": "integer", "minimum": 0, "description": "First item or character."},
    ),
)

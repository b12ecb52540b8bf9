"""`{"$result": id, "query": ...}` in an argument, which stands for what the record holds."""

import json
from contextlib import suppress
from typing import Any

from callwright.capabilities import View
from callwright.errors import ToolError
from callwright.messages import FIRST_TASK
from callwright.tools.validation import shorten

_MAX_QUERY_LENGTH = 2000


def structured(value: Any) -> Any:
    """Many tools return their JSON as text."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def look_up(view: View, name: str) -> Any:
    """The value of a call, a plan's step, a document or the first request."""
    if step := view.plan_steps.get(name):
        values = [view.results[call_id].value for call_id in step.call_ids]
        return values if step.repeats else values[0]
    if name in view.documents:
        return "\n\n".join(view.documents[name])
    if name == FIRST_TASK:
        return view.first_task
    result = view.results.get(name)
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


def resolve(view: View, value: Any) -> Any:
    """Replace each `{"$result": id, "query": ...}` with what it refers to."""
    if isinstance(value, list):
        return [resolve(view, item) for item in value]
    # Where the schema asks for a string, models write the reference as one.
    node = structured(value) if isinstance(value, str) and '"$result"' in value[:20] else value
    if not isinstance(node, dict):
        return value
    if not (isinstance(node.get("$result"), str) and node.keys() <= {"$result", "query"}):
        members = node.items()
        return {k: resolve(view, v) for k, v in members} if node is value else value
    found = look_up(view, node["$result"])
    if node.get("query") and (found := select(found, str(node["query"]))) is None:
        raise ToolError(
            f"The query {shorten(str(node['query']))!r} matches nothing in that result."
        )
    return found

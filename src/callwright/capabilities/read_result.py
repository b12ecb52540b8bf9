"""The tool with which the model reads what it was not shown whole."""

import re
from typing import Any

from callwright import background
from callwright.capabilities import Run, RunTool
from callwright.capabilities.previews import budget_for
from callwright.capabilities.references import look_up, select, structured
from callwright.errors import ToolError
from callwright.messages import clip, estimate_tokens, to_json
from callwright.tools.run_tool import parameters

# A filter, a projection, a slice or a function, which nobody means as words to find.
_JMESPATH = re.compile(
    r"\[(\?|\*?\]|-?\d*:)|\[-?\d+\]\.|^\s*(sum|avg|length|(max|min|sort)(_by)?|keys|values)\("
)


async def _read(run: Run, call_id: str, /, id: str, query: str = "", start: int = 0) -> str:
    view, budget = run.view, budget_for(run.limits.result_tokens, run.window) * 3 // 4

    def read() -> str:
        value = structured(look_up(view, id))
        if query and isinstance(value, str):
            if _JMESPATH.search(query):
                raise ToolError(
                    "That result is text, not JSON, so JMESPath cannot filter or add it up. Give "
                    "plain words to find, or no query to read it all, a piece at a time."
                )
            return _search(id, view.documents.get(id, [value]), query, budget)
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


READ_RESULT = RunTool(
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

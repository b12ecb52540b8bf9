"""What the model sees of a result, or of a document, that is too long to show whole."""

from typing import Any

from callwright.capabilities.references import structured
from callwright.messages import clip, estimate_tokens, to_json
from callwright.tools.validation import shorten

_SHAPE_KEYS = 30


def budget_for(result_tokens: int, window: int) -> int:
    return max(200, min(result_tokens, window // 8))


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


def excerpts(name: str, pages: list[str], question: str, budget: int) -> str:
    from callwright.tools.documents import find_passages

    lines = [
        f"[Too long to show whole ({len(pages)} pages). These passages fit the question best. "
        f'For others call read_result(id="{name}") with words as query, or with start.]'
    ]
    found = [f"[page {p.page}] {p.text}" for p in find_passages({name: pages}, question, 20)]
    for passage in found or ["\n\n".join(pages)[:budget]]:
        budget -= estimate_tokens(passage)
        if budget < 0:
            break
        lines.append(passage)
    return "\n\n".join(lines)

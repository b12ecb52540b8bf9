"""What a script hands out, as JSON data. Lists that share their members can be vast as text."""

from typing import Any

from pydantic_monty import MontyClassProxy

from callwright.errors import ToolError
from callwright.tools.rendering import as_shown

MAX_CHARACTERS = 16 * 2**20
MAX_DEPTH = 64


def plain(value: Any) -> Any:
    left = MAX_CHARACTERS

    def visit(node: Any, depth: int) -> Any:
        nonlocal left
        left -= 8 + (len(node) if isinstance(node, str | bytes) else 0)
        if left < 0 or depth > MAX_DEPTH:
            raise ToolError(
                f"It gave a value of over {MAX_CHARACTERS:,} characters, or nested over "
                f"{MAX_DEPTH} deep, and was stopped. Pass less at a time."
            )
        if isinstance(node, str):
            return node
        if isinstance(node, MontyClassProxy):
            node = node.attributes
        if isinstance(node, dict):
            members = {key: visit(member, depth + 1) for key, member in node.items()}
            left -= sum(len(key) for key in node if isinstance(key, str))
            return members if all(type(key) is str for key in node) else as_shown(members)
        if isinstance(node, list | tuple):
            return [visit(member, depth + 1) for member in node]
        if isinstance(node, set | frozenset):  # Their order here differs from process to process.
            return sorted((visit(member, depth + 1) for member in node), key=repr)
        if node is None or (isinstance(node, int | float) and abs(node) < 2**63):
            return node
        return repr(node) if isinstance(node, BaseException) else as_shown(node)

    return visit(value, 0)

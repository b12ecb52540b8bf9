"""The Python in a call or a request, for those who show it to a person."""

import re
import textwrap
from collections.abc import Mapping
from typing import Any

RUN_CODE, CODE = "run_code", "code"
CODE_TOOLS = (RUN_CODE, "run_python")

_FENCED = re.compile(r"\s*```\w*[ \t]*\n(.*)\n\s*```\s*", re.DOTALL)


def code_in(tool: str, arguments: Mapping[str, Any]) -> str:
    """With the lines that Python sees, so that an error's line number points to the right one."""
    if tool not in CODE_TOOLS or not isinstance(code := arguments.get(CODE), str):
        return ""
    code = re.sub(r"\r\n?", "\n", code)
    code = fenced[1] if (fenced := _FENCED.fullmatch(code)) else code
    return (textwrap.dedent(code) if tool == RUN_CODE else code).rstrip()


def without_stubbed_tools(request: dict[str, Any]) -> dict[str, Any]:
    """The record has the schema of each tool on offer, also of one that was sent only as a stub."""
    specs = {tool["function"]["name"]: tool for tool in request["tools"]}
    stubs = specs[RUN_CODE]["function"].get("description", "") if RUN_CODE in specs else ""
    functions = {_stem(name) for name in re.findall(r"^def (\w+)\(", stubs, re.MULTILINE)}
    kept = (RUN_CODE, request["tool_choice"])
    sent = [tool for name, tool in specs.items() if name in kept or _stem(name) not in functions]
    return request | {"tools": sent}


def _stem(name: str) -> str:
    """What a tool's name has in common with its function's, which Python must be able to spell."""
    return re.sub(r"\W", "_", name).removeprefix("tool_").strip("_")

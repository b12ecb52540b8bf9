"""A provider refuses a whole request for one tool. This finds a form of the tools that it takes.

First come all the rules that any provider has, then the tool's types alone, and last the other
tools without it. Where the refusal names no tool, each suspect is left out in turn.
"""

import logging
import re

from callwright.messages import to_json
from callwright.models.dialect import Dialect
from callwright.models.offer import WireTool, digest
from callwright.models.providers import said
from callwright.models.request import Request
from callwright.models.rules import ALL_SCHEMA_RULES, STRICTEST_NAMES, ToolRules

# Past this many refusals in a row, all tools go plain together, so that a server with many odd
# tools costs few requests.
_ONE_BY_ONE = 3


def learn_tools(dialect: Dialect, words: str, request: Request) -> str:
    """What the next request will do differently, if anything."""
    rules, offer = dialect.tools, request.offer
    tools = list(offer.on_wire(rules).values())
    if said("tool name", words):
        named = [tool.own["name"] for tool in tools if f"[{tool.sent['name'].lower()}]" in words]
        dialect.tools = rules._replace(names=STRICTEST_NAMES, reserved=(*rules.reserved, *named))
        return "other names for the tools" if dialect.tools != rules else ""
    if not (tools and said("schema", words)):
        return ""
    if dialect.trial and dialect.trial[0] == words:
        return _try_next(dialect, words, dialect.trial[1])
    strict = rules._replace(schema=ALL_SCHEMA_RULES)
    if list(offer.on_wire(strict).values()) != tools:
        dialect.tools = strict
        return "simpler schemas"
    suspects = _suspects(words, tools)
    alone = len(suspects) == 1 and len(rules.plain) < _ONE_BY_ONE
    if any(digest(tool.own) not in rules.plain for tool in suspects):
        dialect.tools = _with_plain(strict, suspects if alone else tools)
        return f"only the types of {suspects[0].own['name'] if alone else 'the tools'}"
    if len(tools) == 1 or request.constraint:
        return ""
    suspects.sort(key=lambda tool: -len(to_json(tool.sent)))  # The largest is the likeliest.
    queue = [(digest(tool.own), tool.own["name"]) for tool in suspects]
    return _leave_out(dialect, words, [each for each in queue if each[1] != request.tool_choice])


def _with_plain(rules: ToolRules, tools: list[WireTool]) -> ToolRules:
    digests = dict.fromkeys([*rules.plain, *(digest(tool.own) for tool in tools)])
    return rules._replace(plain=tuple(digests))


def _try_next(dialect: Dialect, words: str, queue: list[tuple[str, str]]) -> str:
    """The refusal came again, so the tool that was left out was not its cause."""
    left_out = tuple(each for each in dialect.tools.left_out if each != queue[0][0])
    dialect.tools, dialect.trial = dialect.tools._replace(left_out=left_out), None
    return _leave_out(dialect, words, queue[1:])


def _leave_out(dialect: Dialect, words: str, queue: list[tuple[str, str]]) -> str:
    if not queue:
        return ""
    tool, name = queue[0]
    dialect.tools = dialect.tools._replace(left_out=(*dialect.tools.left_out, tool))
    # A place in the list may come again, and then means the next tool.
    dialect.trial = None if _place(words) else (words, queue)
    logging.getLogger("callwright").warning("Leaving out the tool %r after %r", name, words)
    return f"the tool {name} left out"


def _place(words: str) -> re.Match[str] | None:
    return re.search(r"declarations\[(\d+)", words) or re.search(r"tools[.\[](\d+)", words)


def _suspects(words: str, tools: list[WireTool]) -> list[WireTool]:
    """By name, by place in the list, or by a parameter. Failing those, all."""
    if name := re.search(r"(?:function|tool) ['\"`]?([\w-]+)['\"`]?:", words):
        found = [tool for tool in tools if tool.sent["name"].lower() == name[1]]
    elif place := _place(words):
        found = tools[int(place[1]) :][:1]
    elif key := re.search(r"path 'properties\.([^.']+)", words):
        found = [t for t in tools if key[1] in map(str.lower, t.sent["parameters"]["properties"])]
    else:
        found = []
    return found or list(tools)

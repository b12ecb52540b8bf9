"""A provider refuses a whole request for one tool. This finds a form of the tools that it takes.

First come all the rules that any provider has, then the tool's types alone, and last the other
tools without it.
"""

import logging
import re
from dataclasses import replace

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
        dialect.tools = replace(rules, names=STRICTEST_NAMES, reserved=(*rules.reserved, *named))
        return "other names for the tools" if dialect.tools != rules else ""
    if not (tools and said("schema", words)):
        return ""
    strict = replace(rules, schema=ALL_SCHEMA_RULES)
    if list(offer.on_wire(strict).values()) != tools:
        dialect.tools = strict
        return "simpler schemas"
    culprit = _culprit(words, tools)
    if culprit and digest(culprit.own) in rules.plain:
        return _leave_out(dialect, culprit, words, request)
    alone = culprit and len(rules.plain) < _ONE_BY_ONE
    dialect.tools = _with_plain(strict, [culprit] if culprit and alone else tools)
    if dialect.tools.plain == rules.plain:
        return ""
    return f"only the types of {culprit.own['name'] if culprit and alone else 'the tools'}"


def _with_plain(rules: ToolRules, tools: list[WireTool]) -> ToolRules:
    digests = dict.fromkeys([*rules.plain, *(digest(tool.own) for tool in tools)])
    return replace(rules, plain=tuple(digests))


def _leave_out(dialect: Dialect, tool: WireTool, words: str, request: Request) -> str:
    if (name := tool.own["name"]) == request.tool_choice or len(request.offer.specs) == 1:
        return ""
    dialect.tools = replace(dialect.tools, left_out=(*dialect.tools.left_out, digest(tool.own)))
    logging.getLogger("callwright").warning("The model refuses the tool %r: %r", name, words)
    return f"the tool {name} left out"


def _culprit(words: str, tools: list[WireTool]) -> WireTool | None:
    """By its name, its place in the list, or a parameter that no other tool has."""
    if name := re.search(r"(?:function|tool) ['\"`]?([\w-]+)['\"`]?:", words):
        found = [tool for tool in tools if tool.sent["name"].lower() == name[1]]
    elif place := re.search(r"declarations\[(\d+)", words) or re.search(r"tools[.\[](\d+)", words):
        found = tools[int(place[1]) :][:1]
    elif key := re.search(r"path 'properties\.([^.']+)", words):
        found = [t for t in tools if key[1] in map(str.lower, t.sent["parameters"]["properties"])]
    else:
        found = []
    return found[0] if len(found) == 1 else None

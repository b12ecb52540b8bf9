"""Which names the reference covers, and on which page."""

import importlib
from functools import cache

from docsite.definitions import find

QWEN = "callwright.compat.qwen_agent"

# Each page's title and modules. A module gives its `__all__`, unless names follow it.
PAGES = {
    "callwright": ("callwright", ["callwright"]),
    "capabilities": ("callwright.capabilities", ["callwright.capabilities"]),
    "toolkit": ("callwright.toolkit", ["callwright.toolkit"]),
    "testing": ("callwright.testing", ["callwright.testing"]),
    "server": ("callwright.server", ["callwright.server"]),
    "cluster": ("callwright.cluster", ["callwright.cluster"]),
    "events": ("callwright.events", ["callwright.events"]),
    "errors": ("callwright.errors", ["callwright.errors"]),
    "compat": (
        "callwright.compat",
        [
            "callwright.compat.openai",
            f"{QWEN}.agents",
            f"{QWEN}.agents.user_agent PENDING_USER_INPUT",
            f"{QWEN}.tools",
            f"{QWEN}.tools.base register_tool ToolServiceError",
            f"{QWEN}.tools.doc_parser Record Chunk",
            f"{QWEN}.tools.simple_doc_parser DocParserError",
            f"{QWEN}.tools.search_tools.base_search BaseSearch",
            f"{QWEN}.llm",
            f"{QWEN}.llm.schema Message ContentItem FunctionCall",
            f"{QWEN}.utils.output_beautify typewriter_print",
            f"{QWEN}.gui WebUI",
        ],
    ),
    "others": (
        "Other modules",
        [
            "callwright.replay",
            "callwright.tools.documents",
            "callwright.toolkit.guard is_allowed networks",
            "callwright.testing.providers PROVIDERS",
        ],
    ),
}

# A class shows each member that has no underscore, except in these, which show only those named.
ONLY = {
    "A2A": "__init__",
    "CallwrightError": "run_id",
    "Conversation": "effects condensed",
    "Hooks": "before_call after_call before_answer on_pending",
    "Model": "__init__",
    "Router": "__init__",
    "Run": "tools window model journal ask call remember record stop turn call_all note",
    "RunTool": "__init__",
    "Value": "of",
    "Workspace": "__init__ of resolve name read",
}
# These are for Callwright's own use.
INTERNAL = {
    "Call.arguments_text",
    "Chunk.to_dict",
    "ContentItem.type",
    "ContentItem.value",
    "MCP.list_tools",
    "MCP.servers",
    "Media.address",
    "Media.sniff",
    "Message.cache",
    "Message.tokens",
    "Pending.is_plain_approval",
    "Python.run_script",
    "Record.to_dict",
    "Source.listed",
    "Turn.rewritten",
}


def names(entry):
    """The module of an entry in PAGES, and its public names."""
    path, *listed = entry.split()
    module = importlib.import_module(path)
    if root := {"callwright.events": "Event", "callwright.errors": "CallwrightError"}.get(path):
        kinds = {name: each for name, each in vars(module).items() if isinstance(each, type)}
        listed = [name for name, kind in kinds.items() if issubclass(kind, kinds[root])]
        listed += ["to_dict", "from_dict", "dumps", "loads"] * (root == "Event")
    return module, listed or sorted(module.__all__, key=str.lower)


def is_shown(owner, member):
    if owner in ONLY:
        return member in ONLY[owner].split()
    return member == "__init__" or not (member[0] == "_" or f"{owner}.{member}" in INTERNAL)


@cache
def definitions():
    listed = (names(entry) for _, entries in PAGES.values() for entry in entries)
    return {find(module.__name__, name) for module, each in listed for name in each}

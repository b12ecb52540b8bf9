"""Stand-ins for the names, keys and ids that a provider refuses.

Each depends on nothing but what it stands for, so it is the same in every request and process.
"""

import re
import zlib
from base64 import b32encode
from hashlib import blake2b

from callwright.messages import ToolCall
from callwright.models.rules import IdRule, ToolRules

_READABLE = 55
_ASCII_KEY = re.compile(r"[A-Za-z0-9_.-]{1,64}")


def _alias(text: str, unreadable: str) -> str:
    readable = "_".join(re.findall(r"[A-Za-z0-9]+", text))[:_READABLE] or unreadable
    return f"{readable}_{zlib.crc32(text.encode(errors='replace')):08x}"


def _lettered(alias: str) -> str:
    return f"tool_{alias[:-9][: _READABLE - 5]}{alias[-9:]}"


def wire_name(name: str, rules: ToolRules) -> str:
    if re.fullmatch(rules.names, name) and name not in rules.reserved:
        return name
    alias = _alias(name, "tool")
    return alias if re.fullmatch(rules.names, alias) else _lettered(alias)


def stands_for(alias: str, name: str) -> bool:
    """Whether a tool of that name would have this alias anywhere."""
    return alias in (usual := _alias(name, "tool"), _lettered(usual))


def wire_key(key: str, rules: ToolRules) -> str:
    renamed = "ascii keys" in rules.schema and not _ASCII_KEY.fullmatch(key)
    return _alias(key, "key") if renamed else key


def wire_id(call: ToolCall, rule: IdRule, rules: ToolRules) -> str:
    if re.fullmatch(rule.kept, call.id):
        return call.id
    digest = blake2b(call.id.encode(errors="replace"), digest_size=10).digest()
    letters, number = b32encode(digest).decode().lower(), int.from_bytes(digest[:4])
    return rule.form.format(letters=letters, number=number, name=wire_name(call.name, rules))

"""Reads the text of a SKILL.md as leniently as other clients do, since skills are shared."""

import re
from typing import Any

from callwright.errors import ToolError
from callwright.extras import needing

MAX_CHARACTERS = 16_000
_KEYS = ("name", "description", "compatibility", "disable-model-invocation")
_FENCE = re.compile(r"(?m)^(?:-{3,}|\.{3})[^\S\n]*$")


def parse(text: str) -> tuple[dict[str, str], str]:
    """The fields that matter here, each on one line, and the body."""
    before, *parts = _FENCE.split(text.lstrip("\ufeff").lstrip(), maxsplit=2)
    if before or len(parts) < 2:
        raise ToolError("It must begin with a name and a description, between two lines of ---.")
    front, body = parts
    if len(front) > MAX_CHARACTERS:
        raise ToolError(f"Its front matter is over {MAX_CHARACTERS:,} characters. Shorten it.")
    whole = _mapping(front)
    fields = {key: one_line(_field(key, front, whole)) for key in _KEYS}
    if not fields["description"]:
        raise ToolError("It has no description. Add `description: ...` to its front matter.")
    return fields, body.strip()


def _field(key: str, front: str, whole: dict[str, Any]) -> str:
    """Where YAML fails, as on an unquoted or full-width colon, the entry is read by itself."""
    entry = re.search(rf"(?im)^{key}[^\S\n]*[:：][^\S\n]*(.*(?:\n(?:[^\S\n].*)?)*)", front)
    written, value = entry[1] if entry else "", whole.get(key)
    if not isinstance(value, str):
        value = _mapping(f"{key}: {written}").get(key)
    if not isinstance(value, str):
        return written
    # YAML would end "Fixes bug #12 and others" at the #.
    is_cut = key == "description" and value and one_line(written).startswith(one_line(value) + " #")
    return written if is_cut else value


def _mapping(text: str) -> dict[str, Any]:
    with needing("skills", "Skills"):
        import yaml
    try:
        # This loader makes only strings, lists and dicts, and shares an alias without copying it.
        loaded = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        return {}
    return loaded if isinstance(loaded, dict) else {}


def one_line(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))

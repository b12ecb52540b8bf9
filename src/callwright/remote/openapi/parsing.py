"""A document's bytes as JSON data, whether they hold JSON or YAML."""

import json
import re
from typing import Any

from callwright.errors import ConfigError, ToolError
from callwright.extras import needing
from callwright.jsontext import read_verbatim
from callwright.tools.documents.plain import decode

_MAX_DEPTH = 200
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,99})(\.\d+)?([eE][-+]?\d{1,2})?", re.ASCII)
_WORDS = {"": None, "~": None} | {
    spelling: value
    for word, value in (("null", None), ("true", True), ("false", False))
    for spelling in (word, word.title(), word.upper())
}
_NO_KEY = object()


def parse(data: bytes, name: str) -> Any:
    try:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = decode(data, name)[0]
        if re.match(r'\s*\{\s*["}]', text):
            return json.loads(text, strict=False)
        return _from_yaml(text)
    except ConfigError:
        raise
    except (ValueError, RecursionError, ToolError) as error:
        raise ConfigError(f"{name} is not valid JSON or YAML: {error}") from None


def _from_yaml(text: str) -> Any:
    """From the parser's events. PyYAML's own loader reads `NO` as false and `12:30` as 750,
    crashes on deep nesting, and takes exponential time over merge keys."""
    with needing("openapi", "Reading an OpenAPI document in YAML"):
        import yaml

    anchors: dict[str | None, Any] = {}
    # Each open collection, with its anchor and the key that awaits a value.
    stack: list[list[Any]] = []
    try:
        for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            if isinstance(event, yaml.CollectionStartEvent):
                if len(stack) >= _MAX_DEPTH:
                    raise ValueError(f"it nests over {_MAX_DEPTH} levels.")
                empty: Any = {} if isinstance(event, yaml.MappingStartEvent) else []
                stack.append([empty, event.anchor, _NO_KEY])
                continue
            is_key = bool(stack) and isinstance(stack[-1][0], dict) and stack[-1][2] is _NO_KEY
            if isinstance(event, yaml.CollectionEndEvent):
                value, anchor, _ = stack.pop()
                anchors[anchor] = value
            elif isinstance(event, yaml.ScalarEvent):
                is_text = is_key or event.style or (event.tag or "").endswith(":str")
                value = anchors[event.anchor] = event.value if is_text else _scalar(event.value)
            elif isinstance(event, yaml.AliasEvent):
                if event.anchor not in anchors:
                    raise ValueError(f"*{event.anchor} is used before it is complete.")
                value = anchors[event.anchor]
            else:
                continue
            if not stack:
                return value
            _put(stack[-1], value)
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from None
    return None


def _scalar(text: str) -> Any:
    """A number keeps its spelling, as 1.10 may turn out to be meant as text."""
    return read_verbatim(text) if _NUMBER.fullmatch(text) else _WORDS.get(text, text)


def _put(place: list[Any], value: Any) -> None:
    within, _, key = place
    if isinstance(within, list):
        within.append(value)
    elif key is _NO_KEY:
        if isinstance(value, dict | list):
            raise ValueError("a key is not text. Put quotes around any value in {braces}.")
        place[2] = str(value)
    else:
        place[2] = _NO_KEY
        merged = value if isinstance(value, list) else [value]
        if key == "<<" and all(isinstance(each, dict) for each in merged):
            for each in merged:
                within.update({name: each[name] for name in each if name not in within})
        else:
            within[key] = value

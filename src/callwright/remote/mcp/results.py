"""Turns what an MCP server returns into what a Callwright tool returns.

Nothing in a result has been checked. By now the tool has run, so no flaw may make it a failure.
"""

import base64
import json
from typing import Any

from callwright.errors import ToolError
from callwright.messages import Media, joined, to_json
from callwright.redaction import redact_error

_TEXT_TYPES = ("text/", "application/json", "application/xml", "image/svg")
_MEDIA_TYPES = ("image/", "audio/", "video/", "application/pdf")
_UNTYPED = "application/octet-stream"
_ENVELOPE = ("content", "structuredContent", "isError", "resultType", "_meta")
_SHOWN_OF_A_BLOCK = 500


def tool_result(result: dict[str, Any]) -> Any:
    blocks = _listed(result.get("content"))
    parts = [part for block in blocks for part in parts_of(block)]
    texts = [part for part in parts if isinstance(part, str)]
    data = result.get("structuredContent")
    if data is None and not parts:  # Some servers return their data bare.
        data = {key: value for key, value in result.items() if key not in _ENVELOPE} or None
    if str(result.get("isError")).lower() in ("true", "1"):
        said = "\n".join(texts) or (data and to_json(data)) or "The tool failed without saying why."
        raise ToolError(redact_error(said))
    if data is None:
        return joined(parts)
    if not parts:
        return data
    # Servers repeat their data as text, and wrap in one key whatever is not an object.
    parsed = [_json_or_text(text) for text in texts]
    wrapped = list(data.values()) if isinstance(data, dict) and len(data) == 1 else []
    for value in (data, *wrapped):
        if value in (texts, parsed) or [value] in (texts, parsed):
            return value if len(texts) == len(parts) else parts
    written = to_json(data)
    repeats_media = any(each and each in written for each in map(_encoded, blocks))
    return joined(parts if repeats_media else [*parts, written])


def result_schema(declared: dict[str, Any]) -> dict[str, Any]:
    """Of what `tool_result` gives, which has lost the key that servers wrap a bare value in."""
    if not declared:  # Most such tools give text, even if it is JSON.
        return {"anyOf": [{"type": "string"}, {}]}
    match declared:
        case {"properties": {"result": dict(inner), **others}} if not others:
            return inner | {"$defs": declared.get("$defs", {})}
    return declared


def resource_result(result: dict[str, Any]) -> Any:
    return joined([_resource(each) for each in _listed(result.get("contents"))])


def progress_text(done: float, total: float | None, message: str | None) -> str:
    count = f"{done:.10g}/{total:.10g}" if total else f"{done:.10g}"
    return f"{message} ({count})" if message and total else message or count


def _listed(blocks: Any) -> list[Any]:
    listed = blocks if isinstance(blocks, list) else [blocks]
    return [block for block in listed if block not in (None, {})]


def parts_of(block: Any) -> list[str | Media]:
    match block:
        case {"type": "text", "text": str(text)} | str(text):
            return [text]
        case {"text": str(text), **others} if not others:
            return [text]
        case {"type": "text", "text": value}:
            return [] if value is None else [to_json(value)]
        case {"type": "image" | "audio", "data": str(data)}:
            return [_binary(_text(block, "mimeType"), data, "")]
        case {"type": "resource", "resource": dict(contents)}:
            return [f"Resource {_text(contents, 'uri')}:", _resource(contents)]
        case {"type": "resource_link", "uri": str(uri)}:
            about = (_text(block, key) for key in ("name", "mimeType", "description"))
            return [f"Resource {uri} ({', '.join(filter(None, about))})"]
        case {"type": _}:
            return [_unreadable(block)]
    return [to_json(block)]  # Not a block, but the tool's own data.


def _resource(contents: Any) -> str | Media:
    match contents:
        case {"text": str(text)} | str(text):
            return text
        case {"blob": str(blob)}:
            return _binary(_text(contents, "mimeType"), blob, _text(contents, "uri"))
    return _unreadable(contents)


def _unreadable(block: Any) -> str:
    written = to_json(block)
    cut = "…" * (len(written) > _SHOWN_OF_A_BLOCK)
    return f"[A block of an unknown or malformed kind: {written[:_SHOWN_OF_A_BLOCK]}{cut}]"


def _text(fields: dict[str, Any], key: str) -> str:
    return value if isinstance(value := fields.get(key), str) else ""


def _binary(mime: str, data: str, uri: str) -> str | Media:
    try:
        content = base64.b64decode(data.rpartition(";base64,")[2])
    except ValueError:
        return f"[{mime or _UNTYPED} data that is not valid base64]"
    if not mime and (media := Media.sniff(content, uri.rpartition("/")[2])):
        return media
    if mime.startswith(_TEXT_TYPES):
        return content.decode(errors="replace")
    if content and mime.startswith(_MEDIA_TYPES):
        # Encoded afresh: providers refuse the line breaks and prefixes that some servers add.
        return Media.of(content, mime, uri.rpartition("/")[2])
    return f"[{len(content)} bytes of {mime or _UNTYPED}, which a model cannot read]"


def _encoded(block: Any) -> str:
    match block:
        case {"data": str(data)} | {"resource": {"blob": str(data)}}:
            return data
    return ""


def _json_or_text(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text

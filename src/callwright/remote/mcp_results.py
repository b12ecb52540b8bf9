"""Turns what an MCP server returns into what a Callwright tool returns."""

import base64
import json
from collections.abc import Iterable
from typing import Any

from mcp import types

from callwright.errors import ToolError
from callwright.messages import Media, joined, to_json
from callwright.redaction import redact_error

Contents = types.TextResourceContents | types.BlobResourceContents

_TEXT_TYPES = ("text/", "application/json", "application/xml", "image/svg")
_MEDIA_TYPES = ("image/", "audio/", "video/", "application/pdf")


def tool_result(result: types.CallToolResult) -> Any:
    parts = [part for block in result.content for part in _parts(block)]
    texts = [part for part in parts if isinstance(part, str)]
    data = result.structured_content
    if result.is_error:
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
    encoded = (getattr(block, "data", "") or _blob(block) for block in result.content)
    repeats_media = any(each and each in written for each in encoded)
    return joined(parts if repeats_media else [*parts, written])


def resource_result(contents: Iterable[Contents]) -> Any:
    return joined([_resource(each) for each in contents])


def progress_text(done: float, total: float | None, message: str | None) -> str:
    count = f"{done:.10g}/{total:.10g}" if total else f"{done:.10g}"
    return f"{message} ({count})" if message and total else message or count


def _parts(block: types.ContentBlock) -> list[str | Media]:
    match block:
        case types.TextContent():
            return [block.text]
        case types.ImageContent() | types.AudioContent():
            return [_binary(block.mime_type, block.data, "")]
        case types.EmbeddedResource():
            return [f"Resource {block.resource.uri}:", _resource(block.resource)]
        case types.ResourceLink():
            about = ", ".join(filter(None, (block.name, block.mime_type, block.description)))
            return [f"Resource {block.uri} ({about})"]


def _resource(contents: Contents) -> str | Media:
    if isinstance(contents, types.TextResourceContents):
        return contents.text
    return _binary(contents.mime_type or "application/octet-stream", contents.blob, contents.uri)


def _binary(mime: str, data: str, uri: str) -> str | Media:
    try:
        content = base64.b64decode(data.rpartition(";base64,")[2])
    except ValueError:
        return f"[{mime} data that is not valid base64]"
    if mime.startswith(_TEXT_TYPES):
        return content.decode(errors="replace")
    if content and mime.startswith(_MEDIA_TYPES):
        # Encoded afresh: providers refuse the line breaks and prefixes that some servers add.
        return Media.of(content, mime, uri.rpartition("/")[2])
    return f"[{len(content)} bytes of {mime}, which a model cannot read]"


def _blob(block: types.ContentBlock) -> str:
    return getattr(getattr(block, "resource", None), "blob", "")


def _json_or_text(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text

"""LangChain's and Qwen-Agent's tools as ours. Neither package is imported."""

import asyncio
import json
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from weakref import WeakValueDictionary

from callwright import background
from callwright.errors import ConfigError, ToolError
from callwright.journal.files import check_not_journal
from callwright.messages import Media, joined
from callwright.openai_format import media_at
from callwright.tools.context import Everything, Injected, ToolContext
from callwright.tools.rendering import render
from callwright.tools.schema import Schema
from callwright.tools.tool import Tool, tool_inside
from callwright.tools.wrappers import layers

MAX_MEDIA_BYTES = 100 * 2**20

# Where a foreign tool keeps the code that it runs.
_BODIES = ("func", "coroutine", "_run", "_arun", "call", "_tool")
_MIMES = {"image": "image/jpeg", "audio": "audio/mpeg", "video": "video/mp4"}
_TYPES = {
    spelling: spellings[0]
    for spellings in (
        ("string", "str"),
        ("integer", "int"),
        ("number", "float", "double"),
        ("boolean", "bool"),
        ("array", "list"),
        ("object", "dict"),
    )
    for spelling in spellings
}
# Qwen-Agent never overlaps the calls of a run, so its tools need not be thread-safe.
_turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


def adapt(item: Any) -> Tool:
    made = _from_langchain(item) if hasattr(item, "ainvoke") else _from_qwen(item)
    layers(made.function)[-1].stands_for = item
    if (inner := ours_inside(item)) is None:
        return made

    async def asks(arguments: dict[str, Any], context: Injected[Everything]) -> bool:
        try:
            values = inner.signature.read({n: v for n, v in arguments.items() if v is not None})
        except (ToolError, ConfigError):  # The approval function could not judge these.
            return True
        return await inner.needs_approval(values, context)

    approval = asks if callable(inner.approval) else inner.approval
    return made.guarded_as(inner).but(approval=approval, timeout=inner.timeout)


def ours_inside(item: Any) -> Tool | None:
    """The tool of ours that a foreign one was made from. Of several, one that asks comes first."""
    bodies = (getattr(item, name, None) for name in _BODIES)
    found = [inner for body in bodies if callable(body) and (inner := tool_inside(body))]
    return min(found, key=lambda inner: inner.approval is False, default=None)


def _from_qwen(item: Any) -> Tool:
    async def call(context: ToolContext, /, **arguments: Any) -> Any:
        async with _turns.setdefault(context.run_id, asyncio.Lock()):
            value = await background.call(item.call, json.dumps(arguments, ensure_ascii=False))
        return await background.in_thread(qwen_result, value)

    description = getattr(item, "description", "")
    return Tool(
        call, name=item.name, description=description, parameters=qwen_schema(item.parameters)
    )


def qwen_schema(parameters: Any) -> Schema:
    """Qwen-Agent never checks its list form, so a type that we do not know becomes a hint."""
    if isinstance(parameters, Mapping):
        return dict(parameters)
    properties, required = {}, []
    for entry in parameters or ():
        if not (isinstance(entry, Mapping) and isinstance(entry.get("name"), str)):
            raise ConfigError(f"The parameter {entry!r:.80} must be a dict with a 'name'.")
        member = {key: entry[key] for key in ("description", "default") if key in entry}
        written = entry.get("type") or ""
        written = getattr(written, "__name__", str(written))
        if kind := _TYPES.get(written.strip().lower()):
            member["type"] = kind
        elif written:
            member["description"] = f"{member.get('description', '')} ({written})".lstrip()
        others = {k: v for k, v in entry.items() if k not in ("name", "type", "required")}
        if isinstance(others.get("items"), str):
            others["items"] = {"description": others["items"]}
        if isinstance(entry.get("schema"), Mapping):  # As in OpenAPI and Qwen's early examples.
            others |= others.pop("schema")
        if isinstance(entry.get("required"), list):  # It lists the members of an object.
            others["required"] = entry["required"]
        elif str(entry.get("required")).lower() in ("true", "1"):
            required.append(entry["name"])
        properties[entry["name"]] = others | member
        if kind == "array":  # OpenAI refuses an array without it.
            properties[entry["name"]].setdefault("items", {})
    return {"type": "object", "properties": properties, "required": required}


def qwen_result(value: Any) -> Any:
    """A list of ContentItems as text and media; any other value as it is."""
    if not (
        isinstance(value, list) and value and all(hasattr(v, "get_type_and_value") for v in value)
    ):
        return value
    return joined([_part(*item.get_type_and_value()) for item in value])


def load_media(kind: str, place: Any) -> Media:
    """The image, sound or video at a URL or a path. Raises ValueError."""
    if not isinstance(place, str):
        raise ValueError("give one path or URL")
    if place.startswith(("http://", "https://", "data:")):
        return media_at(place, _MIMES[kind])
    if place.startswith("file://"):
        from urllib.request import url2pathname

        place = url2pathname(urlsplit(place).path)
    check_not_journal(Path(place).expanduser())
    try:
        with Path(place).expanduser().open("rb") as file:
            data = file.read(MAX_MEDIA_BYTES + 1)
    except OSError as error:
        raise ValueError(error.strerror) from None
    if len(data) > MAX_MEDIA_BYTES:
        raise ValueError(f"it is over {MAX_MEDIA_BYTES // 2**20} MB")
    if media := Media.sniff(data, Path(place).name):
        return media
    raise ValueError(f"it is in no known {kind} format")


def _part(kind: str, value: Any) -> str | Media:
    if kind not in _MIMES:
        return str(value) if kind == "text" else f"[{kind}: {value}]"
    try:
        return load_media(kind, value)
    except ValueError as error:  # The tool has acted, so this must not read as its failure.
        return f"[{kind} {value!s:.200}, which cannot be shown: {error}]"


def _from_langchain(item: Any) -> Tool:
    schema = _langchain_schema(item)
    # For a blocking tool `ainvoke` uses asyncio's few threads, which keep a process from exiting.
    inherited = type(item)._arun.__qualname__ == "BaseTool._arun"
    invoke = item.ainvoke if getattr(item, "coroutine", not inherited) else item.invoke

    async def call(context: ToolContext, /, **arguments: Any) -> Any:
        arguments.pop("", None)
        request = {"type": "tool_call", "id": context.call_id, "name": item.name, "args": arguments}
        return _langchain_result(await background.call(invoke, request))

    # A partial with a fixed keyword refuses arguments outside the schema, such as injected ones.
    takes_more = schema.get("additionalProperties", isinstance(item.args_schema, dict))
    function = call if takes_more and not _hidden(item, schema) else partial(call, **{"": None})
    return Tool(
        function,
        name=item.name,
        description=item.description,
        parameters=schema,
        direct=getattr(item, "return_direct", False),
    )


def _langchain_schema(item: Any) -> Schema:
    if item.args_schema is None and hasattr(item, "func"):  # The old Tool, which takes one string.
        return {"type": "object", "properties": item.args, "required": list(item.args)}
    shape = item.tool_call_schema
    if not isinstance(shape, dict):
        shape = shape.model_json_schema() if hasattr(shape, "model_json_schema") else shape.schema()
    schema = {key: value for key, value in shape.items() if key != "description"}
    for name, field in _hidden(item, schema).items():
        if field.is_required() and "InjectedToolCallId" not in repr(field.metadata):
            raise ConfigError(
                f"{item.name} needs {name!r} injected by LangChain. Call it from a function of "
                "your own, which can take that value as Injected[...]."
            )
    return schema


def _hidden(item: Any, schema: Schema) -> dict[str, Any]:
    """The fields that the model is not shown."""
    fields = getattr(item.args_schema, "model_fields", {})
    shown = schema.get("properties", {})
    return {n: field for n, field in fields.items() if n not in shown and field.alias not in shown}


def _langchain_result(reply: Any) -> Any:
    content = getattr(reply, "content", reply)
    if isinstance(content, list) and content:
        content = joined([_block(block) for block in content])
    if getattr(reply, "status", "") == "error":
        raise ToolError(str(content))
    return content


def _block(block: Any) -> str | Media:
    if not isinstance(block, dict):
        return render(block).text
    kind = block.get("type")
    if kind == "text":
        return str(block.get("text", ""))
    if kind == "image_url":
        kind, block = "image", block.get("image_url", "")
        block = block if isinstance(block, dict) else {"url": block}
    if kind in _MIMES:
        if data := block.get("base64") or block.get("data"):
            return Media(block.get("mime_type") or _MIMES[kind], data)
        if str(block.get("url")).startswith(("http://", "https://", "data:")):
            return _part(kind, block["url"])
    return render(block).text

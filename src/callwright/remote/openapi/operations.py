"""A document's operations, in one form for every version of OpenAPI."""

import re
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from callwright.remote.openapi.document import Document, Odd
from callwright.remote.openapi.schemas import Schemas
from callwright.tools.schema import Schema

VARIABLE = re.compile(r"\{\+?([^{}]+?)[+*]?\}")
TOKEN = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
FORM, MULTIPART = "application/x-www-form-urlencoded", "multipart/form-data"
# What a document of the wrong shape makes the code that walks it raise.
MISSHAPEN = (Odd, AttributeError, LookupError, TypeError, ValueError)

_METHODS = ("get", "head", "options", "post", "put", "patch", "delete")
_STYLES = {
    "path": ("simple", "label", "matrix"),
    "query": ("form", "spaceDelimited", "pipeDelimited", "tabDelimited", "deepObject"),
    "header": ("simple", "spaceDelimited", "pipeDelimited", "tabDelimited"),
    "cookie": ("form",),
}
_COLLECTIONS = {"ssv": "spaceDelimited", "pipes": "pipeDelimited", "tsv": "tabDelimited"}
_LONGEST_NAME = 64


@dataclass
class Listed:
    """An operation as the document has it."""

    name: str
    id: str
    method: str
    path: str
    node: Any
    # The path's own item, whose parameters and servers it shares.
    shared: Any

    @property
    def tags(self) -> list[str]:
        tags = self.node.get("tags") if isinstance(self.node, dict) else None
        return [tag for tag in tags if isinstance(tag, str)] if isinstance(tags, list) else []


@dataclass
class Parameter:
    name: str
    place: str
    schema: Schema
    required: bool
    # "json" for one that is sent as JSON text.
    style: str
    explode: bool


@dataclass
class Body:
    media_type: str
    schema: Schema
    required: bool
    # For the fields of a form: `style`, `explode` and `contentType`.
    encoding: dict[str, dict[str, Any]]


def list_operations(document: Document, leave_out: Callable[[str, Any], None]) -> list[Listed]:
    found, paths = [], document.root.get("paths")
    for path, given in paths.items() if isinstance(paths, dict) else ():
        if str(path).startswith("x-"):
            continue
        try:
            item = document.follow(given) or {}
            nodes = [(method, node) for method, node in item.items() if method in _METHODS]
        except MISSHAPEN as error:
            leave_out(str(path), error)
            continue
        for method, node in nodes:
            id_ = node.get("operationId") if isinstance(node, dict) else None
            id_ = str(id_) if isinstance(id_, str | int) else ""
            name = _legal(id_) or _legal(f"{method} {path}")
            found.append(Listed(name, id_, method.upper(), str(path), node, item))
    # A name depends neither on the document's order nor on which operations are chosen.
    names, ids = Counter(each.name for each in found), Counter(each.id for each in found)
    for each in found:
        keeps = names[each.name] == 1 or (each.id == each.name and ids[each.id] == 1)
        if not keeps or len(each.name) > _LONGEST_NAME:
            mark = zlib.crc32(f"{each.method} {each.path}".encode(errors="replace"))
            each.name = f"{each.name[: _LONGEST_NAME - 9]}_{mark:08x}"
    return found


def _legal(text: str) -> str:
    return "_".join(re.findall(r"[\w-]+", text))


def read_inputs(
    document: Document, schemas: Schemas, listed: Listed
) -> tuple[list[Parameter], Body | None]:
    if not listed.path.startswith("/"):
        raise Odd("its path does not begin with /")
    given = [*(listed.shared.get("parameters") or ()), *(listed.node.get("parameters") or ())]
    nodes = {(node["in"], str(node["name"])): node for node in map(document.follow, given)}
    variables = VARIABLE.findall(listed.path)
    for name in variables:
        nodes.setdefault(("path", name), {"in": "path", "name": name, "schema": {"type": "string"}})
    parameters = [
        _parameter(document, schemas, node)
        for (place, name), node in nodes.items()
        if place not in ("body", "formData") and (place != "path" or name in variables)
    ]
    if document.is_swagger:
        consumes = listed.node.get("consumes") or document.root.get("consumes") or ()
        return parameters, _swagger_body(schemas, list(nodes.values()), consumes)
    body = document.follow(listed.node.get("requestBody")) or {}
    if not (content := body.get("content")):
        return parameters, None
    media_type = min(content, key=_preference)
    media = content[media_type] or {}
    schema = _described(schemas.convert(media.get("schema")), body)
    encoding = {name: dict(how) for name, how in (media.get("encoding") or {}).items()}
    return parameters, Body(_concrete(media_type, schema), schema, _is_required(body), encoding)


def _parameter(document: Document, schemas: Schemas, node: dict[str, Any]) -> Parameter:
    name, place, schema = str(node["name"]), node["in"], node.get("schema")
    if place not in _STYLES:
        raise Odd(f"its parameter {name!r} is in no known part of a request")
    if place in ("header", "cookie") and not TOKEN.fullmatch(name):
        raise Odd(f"{name!r} cannot be the name of a {place}")
    style = node.get("style") or _STYLES[place][0]
    explode = bool(node.get("explode", style == "form"))
    if style not in _STYLES[place]:
        raise Odd(f"its parameter {name!r} has a style that a {place} cannot have")
    if document.is_swagger:
        collection = node.get("collectionFormat", "csv")
        style, explode = _COLLECTIONS.get(collection, style), collection == "multi"
        schema = schema or node
    elif content := node.get("content"):
        media_type, media = next(iter(content.items()))
        style, schema = "json" if is_json(media_type) else style, media.get("schema")
    schema = _described(schemas.convert(schema), node)
    return Parameter(name, place, schema, place == "path" or _is_required(node), style, explode)


def _swagger_body(schemas: Schemas, nodes: list[dict[str, Any]], consumes: Any) -> Body | None:
    if node := next((node for node in nodes if node["in"] == "body"), None):
        schema = _described(schemas.convert(node.get("schema")), node)
        media_type = min(consumes or ["application/json"], key=_preference)
        return Body(_concrete(media_type, schema), schema, _is_required(node), {})
    if not (fields := {str(node["name"]): node for node in nodes if node["in"] == "formData"}):
        return None
    members = {name: schemas.convert(node) for name, node in fields.items()}
    required = [name for name, node in fields.items() if _is_required(node)]
    has_file = any(each.get("items", each).get("format") == "binary" for each in members.values())
    in_parts = has_file or (MULTIPART in consumes and FORM not in consumes)
    encoding = {
        name: {"style": _COLLECTIONS.get(collection, "form"), "explode": collection == "multi"}
        for name, node in fields.items()
        for collection in [node.get("collectionFormat", "csv")]
    }
    schema = {"type": "object", "properties": members, "required": required}
    return Body(MULTIPART if in_parts else FORM, schema, bool(required), encoding)


def is_json(media_type: str) -> bool:
    return bool(re.match(r"[^;]*[/+]json\s*(;|$)", media_type, re.IGNORECASE))


def _preference(media_type: str) -> list[bool]:
    plain = media_type.partition(";")[0].strip().lower()
    return [plain != "application/json", not is_json(plain), plain != FORM, plain != MULTIPART]


def _concrete(media_type: str, schema: Schema) -> str:
    if not media_type.isprintable():
        raise Odd("its body's media type is not text on one line")
    if (plain := media_type.partition(";")[0].strip().lower()) in (FORM, MULTIPART):
        return plain
    if "*" not in plain:
        return media_type
    takes_json = is_json(plain) or (plain == "*/*" and schema.get("format") != "binary")
    return "application/json" if takes_json else "application/octet-stream"


def _is_required(node: dict[str, Any]) -> bool:
    return node.get("required") is True


def _described(schema: Schema, node: dict[str, Any]) -> Schema:
    text = node.get("description")
    return schema | {"description": text} if text and isinstance(text, str) else schema

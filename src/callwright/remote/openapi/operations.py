"""A document's operations, in one form for every version of OpenAPI."""

import re
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from callwright.remote.openapi.document import Document, Odd
from callwright.remote.openapi.schemas import Schemas, removable
from callwright.tools.schema import Schema
from callwright.tools.validation import NULL_MATTERS

VARIABLE = re.compile(r"\{\+?([^{}]+?)[+*]?\}")
# Spring's {id:\d+}, {*rest} and {?name,page}.
_WITH_PATTERN = re.compile(r"\{\*?([\w-]+)(?::(?!\w*\})((?:[^{}]|\{[^{}]*\})+))?\}")
_QUERY = re.compile(r"\{[?&]([^{}]*)\}")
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
    template: str
    node: Any
    # The path's own item, whose parameters and servers it shares.
    shared: Any

    @cached_property
    def path(self) -> str:
        """With only the names of its variables."""
        return _WITH_PATTERN.sub(r"{\1}", _QUERY.sub("", self.template))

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
            found.append(each := Listed("", id_, method.upper(), str(path), node, item))
            each.name = _legal(id_) or _legal(f"{method} {each.path}")
    # A name depends neither on the document's order nor on which operations are chosen.
    names, ids = Counter(each.name for each in found), Counter(each.id for each in found)
    for each in found:
        keeps = names[each.name] == 1 or (each.id == each.name and ids[each.id] == 1)
        if not keeps or len(each.name) > _LONGEST_NAME:
            mark = zlib.crc32(f"{each.method} {each.template}".encode(errors="replace"))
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
    in_query = re.findall(r"[^,*]+", ",".join(_QUERY.findall(listed.template)))
    for place, names in (("path", variables), ("query", in_query)):
        for name in names:
            nodes.setdefault(
                (place, name), {"in": place, "name": name, "schema": {"type": "string"}}
            )
    parameters = [
        _parameter(document, schemas, node)
        for (place, name), node in nodes.items()
        if place not in ("body", "formData") and (place != "path" or name in variables)
    ]
    patterns = dict(_WITH_PATTERN.findall(listed.template))
    for each in parameters:  # A value that does not fit might reach another operation.
        if each.place == "path" and patterns.get(each.name):
            each.schema = {"pattern": f"^(?:{patterns[each.name]})$"} | each.schema
    if document.is_swagger:
        consumes = listed.node.get("consumes") or document.root.get("consumes") or ()
        body = _swagger_body(schemas, list(nodes.values()), consumes)
    else:
        body = _body(schemas, document.follow(listed.node.get("requestBody")) or {})
    if body and "merge-patch" in body.media_type:
        body.schema = removable(body.schema)
    if body and listed.method == "PATCH":
        body.schema = body.schema | NULL_MATTERS
    return parameters, body


def _body(schemas: Schemas, body: dict[str, Any]) -> Body | None:
    if not (content := body.get("content")):
        return None
    media_type = min(content, key=_preference)
    media = content[media_type] or {}
    schema = _described(schemas.convert(media.get("schema")), body)
    encoding = {name: dict(how) for name, how in (media.get("encoding") or {}).items()}
    if essence(media_type) == MULTIPART and holds_file(schema):
        schema = {"type": "object", "properties": {"file": schema}, "required": ["file"]}
    return Body(_concrete(media_type, schema), schema, _is_required(body), encoding)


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
    fields = {str(node["name"]): node for node in nodes if node["in"] in ("body", "formData")}
    if not fields:
        return None
    members = {
        name: _described(
            schemas.convert(node.get("schema") if node["in"] == "body" else node), node
        )
        for name, node in fields.items()
    }
    has_file, offered = any(map(holds_file, members.values())), {essence(c): c for c in consumes}
    whole = next((name for name, node in fields.items() if node["in"] == "body"), None)
    # Spring lists the parts of an upload as bodies.
    if whole is not None and not (has_file and MULTIPART in offered):
        media_type = _concrete(
            min(consumes or ["application/json"], key=_preference), members[whole]
        )
        return Body(media_type, members[whole], _is_required(fields[whole]), {})
    required = [name for name, node in fields.items() if _is_required(node) or [*fields] == [whole]]
    kind = MULTIPART if has_file or (MULTIPART in offered and FORM not in offered) else FORM
    encoding = {
        name: {"style": _COLLECTIONS.get(collection, "form"), "explode": collection == "multi"}
        for name, node in fields.items()
        for collection in [node.get("collectionFormat", "csv")]
    }
    schema = {"type": "object", "properties": members, "required": required}
    return Body(_concrete(offered.get(kind, kind), schema), schema, bool(required), encoding)


def holds_file(schema: Schema) -> bool:
    within = [*schema.get("anyOf", ()), *filter(None, [schema.get("items")])]
    return schema.get("format") == "binary" or any(map(holds_file, within))


def essence(media_type: str) -> str:
    return media_type.partition(";")[0].strip().lower()


def charset_of(media_type: str) -> str:
    found = re.search(r"""(?i);\s*charset\s*=\s*["']?([\w.:-]+)""", media_type)
    return found[1] if found else ""


def is_json(media_type: str) -> bool:
    return bool(re.match(r"[^;]*[/+]json\s*(;|$)", media_type, re.IGNORECASE))


def _preference(media_type: str) -> list[bool]:
    plain = essence(media_type)
    return [plain != "application/json", not is_json(plain), plain != FORM, plain != MULTIPART]


def _concrete(media_type: str, schema: Schema) -> str:
    if not media_type.isprintable():
        raise Odd("its body's media type is not text on one line")
    if (plain := essence(media_type)) in (FORM, MULTIPART):
        return f"{plain}; charset={charset}" if (charset := charset_of(media_type)) else plain
    if "*" not in plain:
        return media_type
    takes_json = is_json(plain) or (plain == "*/*" and schema.get("format") != "binary")
    return "application/json" if takes_json else "application/octet-stream"


def _is_required(node: dict[str, Any]) -> bool:
    return node.get("required") is True


def _described(schema: Schema, node: dict[str, Any]) -> Schema:
    text = node.get("description")
    return schema | {"description": text} if text and isinstance(text, str) else schema

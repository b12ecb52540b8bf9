"""A request's body: JSON, a form, parts, text or a file."""

import json
import mimetypes
import os
import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from callwright.errors import ToolError
from callwright.jsontext import as_written
from callwright.remote.openapi import styles
from callwright.remote.openapi.operations import (
    FORM,
    MULTIPART,
    Body,
    charset_of,
    essence,
    holds_file,
    is_json,
)
from callwright.toolkit.workspace import Workspace
from callwright.tools.schema import Schema, with_children
from callwright.tools.touches import cleared, digest
from callwright.tools.validation import NULL_MATTERS, invalid

_TEXT = {"type": "string"}
_IN_QUOTES = str.maketrans({'"': "%22", "\\": "%5C"} | {chr(n): f"%{n:02X}" for n in range(32)})


class Payload:
    def __init__(self, body: Body, workspace: Workspace | None) -> None:
        self._body, self._workspace = body, workspace
        kind = self._kind = essence(body.media_type)
        self._charset = charset_of(body.media_type)
        self._is_raw = not (is_json(kind) or kind in (FORM, MULTIPART))
        is_text = kind.startswith("text/") or "xml" in kind or "yaml" in kind
        self._is_file = self._is_raw and (not is_text or body.schema.get("format") == "binary")
        # The parts that hold a file, or a list of them.
        members = body.schema.get("properties", {}) if kind == MULTIPART else {}
        self._files = {name for name, member in members.items() if holds_file(member)}

    @property
    def schema(self) -> Schema:
        """As the model is shown it."""
        schema = self._body.schema
        if self._is_file:
            return self._with_files(schema | {"format": "binary"})
        if self._is_raw and schema.get("type") != "string":
            fields = ", ".join(schema.get("properties", ()))
            about = f"Text in {self._body.media_type}{fields and ', with: '}{fields}."
            return _TEXT | {"description": about}
        if self._kind in (FORM, MULTIPART):
            members = schema.get("properties", {})
            files = {name: self._with_files(members[name]) for name in self._files}
            return schema | {"type": "object", "properties": members | files}
        return schema

    def _with_files(self, schema: Schema) -> Schema:
        if schema.get("format") != "binary":
            return with_children(schema, lambda each: each and self._with_files(each))
        sources = ["path"] * bool(self._workspace) + ["text", "base64"]
        members = dict.fromkeys([*sources, "filename"], _TEXT)
        made: Schema = {"type": "object", "properties": members, "additionalProperties": False}
        about = f"A file: give one of {', '.join(sources)}."
        # Beside a workspace, a bare string could as well be meant as a path.
        if not self._workspace:
            made, about = {"anyOf": [_TEXT, made]}, "A file's content: its text, or an object."
        return made | {"description": f"{about} {schema.get('description', '')}".strip()}

    def local_files(self, value: Any) -> list[Path]:
        """Those that `encode` would read."""
        workspace = self._workspace
        return [workspace.locate(path) for path in self.paths_in(value)] if workspace else []

    def paths_in(self, value: Any) -> list[str]:
        if value is None:
            return []
        given = [value] if self._is_file else [value.get(name) for name in sorted(self._files)]
        files = [file for each in given for file in _listed(each) if isinstance(file, dict)]
        return [file["path"] for file in files if "path" in file]

    def encode(self, value: Any) -> tuple[bytes, str]:
        """With its Content-Type. It blocks."""
        kind, charset = self._body.media_type, self._charset
        if self._is_file:
            return self._file(value, charset)[0], kind
        if self._is_raw:
            declared = re.match(r"""<\?xml[^>]*\sencoding=["']([\w.-]+)""", value, re.ASCII)
            used = charset or (declared[1] if declared else "utf-8")
            has_charset = charset or not kind.startswith("text/")
            return _encoded(value, used), kind if has_charset else f"{kind}; charset={used}"
        if is_json(kind):
            return _encoded_json(as_written(value), charset), kind
        if NULL_MATTERS.items() <= self._body.schema.items() and _holds_null(value):
            raise invalid(["this body is a form, which cannot hold null"])
        if self._kind == FORM:
            fields = (self._field(name, member, self._escaped) for name, member in value.items())
            return "&".join(f"{k}={text}" for field in fields for k, text in field).encode(), kind
        boundary = os.urandom(16).hex()
        parts = [
            _encoded(f"--{boundary}\r\nContent-Disposition: form-data; {head}\r\n\r\n", charset)
            + data
            for name, member in value.items()
            for head, data in self._parts(name, member)
        ]
        return b"\r\n".join(
            [*parts, f"--{boundary}--\r\n".encode()]
        ), f"{kind}; boundary={boundary}"

    def _escaped(self, text: str) -> str:
        return quote(_encoded(text, self._charset), safe="")

    def _field(self, name: str, value: Any, escape: Any) -> Iterator[Any]:
        how = self._body.encoding.get(name, {})
        is_styled = "style" in how or "explode" in how
        as_json = isinstance(value, dict) or is_json(str(how.get("contentType")))
        style = how.get("style", "json" if as_json and not is_styled else "form")
        explode = how.get("explode", style == "form")
        others = styles.taken_from(name, self._body.schema.get("properties", {}))
        styles.check_keys(name, value, style, explode, others)
        return styles.pairs(name, value, style, explode, escape)

    def _parts(self, name: str, value: Any) -> Iterator[tuple[str, bytes]]:
        stated = str(self._body.encoding.get(name, {}).get("contentType", ""))
        stated = stated if stated.isprintable() and not {"*", ","} & {*stated} else ""
        charset = charset_of(stated) or self._charset
        if name not in self._files:
            is_nested = any(isinstance(each, dict) for each in _listed(value))
            is_nested &= "style" not in self._body.encoding.get(name, {})
            kind = stated or "application/json" * is_nested
            for key, text in self._field(name, value, str):
                head = f'name="{key.translate(_IN_QUOTES)}"'
                yield head + (kind and f"\r\nContent-Type: {kind}"), _encoded(text, charset)
            return
        for file in _listed(value):
            data, filename = self._file(file, charset_of(stated))
            kind = stated or mimetypes.guess_type(filename)[0] or "application/octet-stream"
            key, filename = name.translate(_IN_QUOTES), (filename or name).translate(_IN_QUOTES)
            yield f'name="{key}"; filename="{filename}"\r\nContent-Type: {kind}', data

    def _file(self, given: Any, charset: str) -> tuple[bytes, str]:
        if not isinstance(given, dict):
            return _encoded(styles.text_of(given), charset), ""
        # The server may save it under this name, so it names no folder.
        name = given.get("filename") or given.get("path", "")
        name = name.replace("\\", "/").rpartition("/")[2].removesuffix("..")
        match sorted(given.keys() - {"filename"}):
            case ["text"]:
                return _encoded(given["text"], charset), name
            case ["base64"]:
                try:
                    return b64decode("".join(given["base64"].split()), validate=True), name
                except ValueError:
                    raise invalid(["a file's base64 is not valid"]) from None
            case ["path"] if self._workspace:
                data, path = (
                    self._workspace.read(given["path"]),
                    self._workspace.locate(given["path"]),
                )
                if cleared.get({}).get(str(path), found := digest(data)) != found:
                    raise ToolError(f"{path.name} changed just before sending. Nothing was sent.")
                return data, name
        raise invalid(["a file takes its content from exactly one key"])


def _encoded(text: str, charset: str) -> bytes:
    try:
        return text.encode(charset or "utf-8")
    except LookupError:
        raise ToolError(f"Not sent: the body's charset, {charset}, is not known.") from None
    except UnicodeEncodeError as error:
        lacks = f"{charset or 'UTF-8'}, which lacks {text[error.start]!a}"
        raise invalid([f"the body is sent in {lacks}"]) from None


def _encoded_json(text: str, charset: str) -> bytes:
    """JSON can spell in ASCII what a charset lacks."""
    if charset and not text.isascii():
        with suppress(LookupError):
            lacking = [each for each in set(text) if not each.encode(charset, "ignore")]
            text = text.translate({ord(each): json.dumps(each)[1:-1] for each in lacking})
    return _encoded(text, charset)


def _holds_null(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(_holds_null, value.values() if isinstance(value, dict) else value))
    return value is None


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]

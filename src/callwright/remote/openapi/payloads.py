"""A request's body: JSON, a form, parts, text or a file."""

import mimetypes
import os
from base64 import b64decode
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from callwright.errors import ToolError
from callwright.messages import to_json
from callwright.remote.openapi import styles
from callwright.remote.openapi.operations import FORM, MULTIPART, Body, is_json
from callwright.toolkit.workspace import Workspace
from callwright.tools.schema import Schema, with_children
from callwright.tools.touches import cleared, digest
from callwright.tools.validation import invalid

_TEXT = {"type": "string"}
_IN_QUOTES = str.maketrans({'"': "%22", "\\": "%5C"} | {chr(n): f"%{n:02X}" for n in range(32)})


class Payload:
    def __init__(self, body: Body, workspace: Workspace | None) -> None:
        self._body, self._workspace = body, workspace
        kind = body.media_type
        self._is_raw = not (is_json(kind) or kind in (FORM, MULTIPART))
        is_text = kind.startswith("text/") or "xml" in kind or "yaml" in kind
        self._is_file = self._is_raw and (not is_text or body.schema.get("format") == "binary")
        # The parts that hold a file, or a list of them.
        members = body.schema.get("properties", {}) if kind == MULTIPART else {}
        self._files = {name for name, member in members.items() if _holds_file(member)}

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
        if self._body.media_type in (FORM, MULTIPART):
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
        if not self._workspace or value is None:
            return []
        given = [value] if self._is_file else [value.get(name) for name in sorted(self._files)]
        files = [file for each in given for file in _listed(each) if isinstance(file, dict)]
        return [self._workspace.locate(file["path"]) for file in files if "path" in file]

    def encode(self, value: Any) -> tuple[bytes, str]:
        """With its Content-Type. It blocks."""
        kind = self._body.media_type
        if self._is_file:
            return self._file(value)[0], kind
        if self._is_raw:
            has_charset = "charset" in kind or not kind.startswith("text/")
            return value.encode(), kind if has_charset else f"{kind}; charset=utf-8"
        if kind == FORM:
            fields = (self._field(name, member) for name, member in value.items())
            return "&".join(f"{k}={text}" for field in fields for k, text in field).encode(), kind
        if kind != MULTIPART:
            return to_json(value).encode(), kind
        boundary = os.urandom(16).hex()
        parts = [
            f"--{boundary}\r\nContent-Disposition: form-data; {head}\r\n\r\n".encode() + data
            for name, member in value.items()
            for head, data in self._parts(name, member)
        ]
        return b"\r\n".join(
            [*parts, f"--{boundary}--\r\n".encode()]
        ), f"{kind}; boundary={boundary}"

    def _field(self, name: str, value: Any, escape: Any = styles.escaped) -> Iterator[Any]:
        how = self._body.encoding.get(name, {})
        is_styled = "style" in how or "explode" in how
        as_json = isinstance(value, dict) or is_json(str(how.get("contentType")))
        style = how.get("style", "json" if as_json and not is_styled else "form")
        return styles.pairs(name, value, style, how.get("explode", style == "form"), escape)

    def _parts(self, name: str, value: Any) -> Iterator[tuple[str, bytes]]:
        stated = str(self._body.encoding.get(name, {}).get("contentType", ""))
        stated = stated if stated.isprintable() and not {"*", ","} & {*stated} else ""
        if name not in self._files:
            is_nested = any(isinstance(each, dict) for each in _listed(value))
            is_nested &= "style" not in self._body.encoding.get(name, {})
            kind = stated or "application/json" * is_nested
            for key, text in self._field(name, value, str):
                head = f'name="{key.translate(_IN_QUOTES)}"'
                yield head + (kind and f"\r\nContent-Type: {kind}"), text.encode()
            return
        for file in _listed(value):
            data, filename = self._file(file)
            kind = stated or mimetypes.guess_type(filename)[0] or "application/octet-stream"
            key, filename = name.translate(_IN_QUOTES), (filename or name).translate(_IN_QUOTES)
            yield f'name="{key}"; filename="{filename}"\r\nContent-Type: {kind}', data

    def _file(self, given: Any) -> tuple[bytes, str]:
        if not isinstance(given, dict):
            return styles.text_of(given).encode(), ""
        # The server may save it under this name, so it names no folder.
        name = given.get("filename") or given.get("path", "")
        name = name.replace("\\", "/").rpartition("/")[2].removesuffix("..")
        match sorted(given.keys() - {"filename"}):
            case ["text"]:
                return given["text"].encode(), name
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


def _holds_file(schema: Schema) -> bool:
    within = [*schema.get("anyOf", ()), *filter(None, [schema.get("items")])]
    return schema.get("format") == "binary" or any(map(_holds_file, within))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]

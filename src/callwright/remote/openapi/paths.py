"""Fills in a path, so that no value leads to another one.

Every value is escaped, slashes too. Many servers and proxies unescape a path before they route
it, so a value is also refused if it would then lead elsewhere.
"""

import glob
import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from urllib.parse import quote, unquote

from callwright.errors import ToolError
from callwright.record.sources.names import role_of
from callwright.remote.openapi.operations import VARIABLE
from callwright.tools.validation import invalid

_DOTS = re.compile(r"\s*\.\.?\s*(;.*)?", re.DOTALL)


def fill(template: str, values: Mapping[str, str], reads: bool, others: Sequence[str]) -> str:
    """`values` are escaped already. `others` are the document's paths that have the same method."""
    template = _route(template)
    pieces = VARIABLE.split(template)
    for at, piece in enumerate(pieces):
        if at % 2 == 0:
            pieces[at] = quote(piece, safe="/%:@!$&'()*+,;=")
            continue
        pieces[at] = values[piece]
        # The top folder of a file API has no name.
        has_top = reads and role_of(piece) == "path" and pieces[at + 1 :] == [""]
        plain = _unescaped(values[piece]).replace("://", ":/")
        if (plain or not has_top) and not all(map(_is_segment, plain.split("/"))):
            raise _refusal(piece, has_top)
    path = "".join(pieces)
    plain = _unescaped(path)
    if any(_DOTS.fullmatch(segment) for segment in plain.split("/")):
        raise invalid(["these values would put '.' or '..' in the path"])
    if values and (other := _rival(template, plain, others)):
        raise invalid([f"these values would lead to {other}, which is another operation"])
    return path


def _route(template: str) -> str:
    """Documents tell operations on one path apart by a query or a fragment."""
    return re.split("[?#]", template)[0]


def _unescaped(text: str) -> str:
    for _ in range(4):
        text = unquote(text)
    return text.replace("\\", "/")


def _is_segment(text: str) -> bool:
    return (
        bool(text.strip()) and not _DOTS.fullmatch(text) and not re.search(r"[\0-\x1f\x7f]", text)
    )


def _refusal(name: str, has_top: bool) -> ToolError:
    rule = (
        f"{name} is part of the URL's path, so it cannot begin or end with a slash, or hold "
        "a control character, or '.', '..' or nothing between slashes"
    )
    return invalid([rule + ('. For the top folder, give ""' if has_top else ", or be empty")])


def _rival(template: str, path: str, others: Sequence[str]) -> str | None:
    """A path of the document that a server might take this one for."""
    path, own = re.sub("/+", "/", path).rstrip("/").lower(), template.rstrip("/")
    for other in others:
        route = _route(other).rstrip("/")
        if route == own or not path.startswith(route.partition("{")[0].lower()):
            continue
        if fnmatchcase(path, "*".join(map(glob.escape, VARIABLE.split(route.lower())[::2]))):
            is_closer = len(VARIABLE.sub("", route)) > len(VARIABLE.sub("", own))
            if route.count("/") == path.count("/"):
                if is_closer or path.count("/") != own.count("/"):
                    return other
            elif is_closer and "path" in map(role_of, VARIABLE.findall(route)):
                return other
    return None

"""A reply as a tool's result, or as its error."""

import json
import re
from contextlib import suppress
from typing import Any

from callwright.errors import OutcomeUnknown, ToolError
from callwright.messages import Media
from callwright.net.retries import asked_wait
from callwright.redaction import redact_error
from callwright.remote.openapi.operations import is_json
from callwright.remote.openapi.transport import MAY_HAVE_ACTED, READS, Reply
from callwright.tools.documents.plain import decode

# Others may hold a session or a key.
_SHOWN_HEADERS = r"allow|content-(type|length)|etag|last-modified|location"


def result_of(reply: Reply, method: str) -> Any:
    status, writes = reply.status, method not in READS
    # After a write, 302 and 303 point to what it made.
    if status >= 400 or (writes and status >= 300 and status not in (302, 303)):
        raise _failure(reply, writes)
    if reply.body and status < 300:
        return _content(reply)
    shown = "location" if method not in ("HEAD", "OPTIONS") else _SHOWN_HEADERS
    headers = {k.lower(): v for k, v in reply.headers.items() if re.fullmatch(shown, k.lower())}
    unread = {"note": f"Its reply could not be read: {reply.unread}"} if reply.unread else {}
    return {"status": status} | headers | unread


def _content(reply: Reply) -> Any:
    if is_json(reply.media_type):
        with suppress(ValueError, RecursionError):
            return json.loads(reply.body, parse_float=_exact, parse_constant=str)
    if not reply.media_type.startswith("text/") and (media := Media.sniff(reply.body)):
        return media
    if (text := _text(reply)) is not None:
        return text
    return f"A file of {len(reply.body):,} bytes ({reply.media_type}), which cannot be shown."


def _exact(number: str) -> float | str:
    """As text, if a float would change it."""
    digits = re.sub(r"\D", "", number.lower().partition("e")[0]).strip("0")
    return number if len(digits) > 17 or abs(float(number)) == float("inf") else float(number)


def _text(reply: Reply) -> str | None:
    with suppress(ValueError, LookupError):
        if "\0" not in (text := reply.body.decode(reply.charset or "utf-8-sig")):
            return text
    with suppress(ToolError):
        if reply.media_type.startswith("text/") or re.search("json|xml", reply.media_type):
            return decode(reply.body, "The reply")[0]
    return None


def _failure(reply: Reply, writes: bool) -> ToolError:
    said = _text(reply) or ""
    with suppress(ValueError, RecursionError):  # Unescaped, so that it can be read and traced.
        said = json.dumps(json.loads(said), ensure_ascii=False)
    # Masked before it is cut, or half of a key would be left.
    said = redact_error(said[:20_000]).strip()[:1500]
    message = f"HTTP {reply.status}{said and ': '}{said}"
    if reply.status < 400:
        message += f"\nNot done: it was redirected to {reply.headers.get('Location')}."
    elif wait := asked_wait(reply.headers):
        message += f"\nThe API asks for a wait of {wait:.0f} s."
    if writes and reply.status >= 500:
        return OutcomeUnknown(f"{message}\n{MAY_HAVE_ACTED}")
    return ToolError(message)

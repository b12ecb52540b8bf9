"""A reply as a tool's result, or as its error."""

import json
import re
from contextlib import suppress
from typing import Any

from callwright.errors import OutcomeUnknown, ToolError
from callwright.jsontext import loses_digits
from callwright.messages import Media
from callwright.net.retries import asked_wait
from callwright.redaction import redact_error
from callwright.remote.openapi.operations import is_json
from callwright.remote.openapi.transport import MAY_HAVE_ACTED, READS, Reply, is_sign_in
from callwright.tools.documents.plain import decode

# Others may hold a session or a key.
_SHOWN_HEADERS = r"allow|content-(type|length)|etag|last-modified|location"


def result_of(reply: Reply, method: str) -> Any:
    status, writes = reply.status, method not in READS
    # After a write, only 303 says that it was done, and points to what it made.
    is_done = status < 300 or (status == 303 and not is_sign_in(reply.moved_to))
    if status >= 400 or (writes and not is_done):
        raise _failure(reply, writes)
    if reply.body and status < 300:
        content, following = _content(reply), not writes and _next_page(reply)
        if following and not isinstance(content, Media):
            return {"next_page": following, "page": content}
        return content
    shown = "location" if method not in ("HEAD", "OPTIONS") else _SHOWN_HEADERS
    headers = {k.lower(): v for k, v in reply.headers.items() if re.fullmatch(shown, k.lower())}
    unread = {"note": f"Its reply could not be read: {reply.unread}"} if reply.unread else {}
    return {"status": status} | headers | unread


def _next_page(reply: Reply) -> str | None:
    links = ",".join(value for name, value in reply.headers.items() if name.lower() == "link")
    found = re.search(r'(?i)<([^<>]*)>[^<]*?;\s*rel\s*=\s*(?:"(?:[^"<]* )?)?next(?![\w-])', links)
    return found[1] if found else None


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
    return number if loses_digits(nearest := float(number), number) else nearest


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
        said = json.dumps(json.loads(said, parse_float=_exact), ensure_ascii=False)
    # Masked before it is cut, or half of a key would be left.
    said = redact_error(said[:20_000]).strip()[:1500]
    message = f"HTTP {reply.status}{said and ': '}{said}"
    if reply.status < 400:
        moved = f"was redirected to {redact_error(reply.headers.get('Location', 'no address'))}"
        if is_sign_in(reply.moved_to):
            moved += ", a sign-in page. The program's credentials are missing or have expired"
        elif reply.status == 302:
            return OutcomeUnknown(f"{message}\nIt {moved}. {MAY_HAVE_ACTED}")
        message += f"\nNot done: it {moved}."
    elif wait := asked_wait(reply.headers):
        message += f"\nThe API asks for a wait of {wait:.0f} s."
    if writes and reply.status >= 500:
        return OutcomeUnknown(f"{message}\n{MAY_HAVE_ACTED}")
    return ToolError(message)

"""Web pages inside a Word file, which is how many websites export one. Word converts them."""

import email
import email.policy
import re
from html.parser import HTMLParser

from callwright.tools.documents.marks import mark, spelt_out, styled

_EMPTY = ("br", "hr", "img", "meta", "link", "input", "col")
_LINE = re.compile(r"p|div|br|li|tr|h\d|table|pre|blockquote")
_UNSEEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all", re.I)
_NOT_READ = mark("not read", "imported content. Open the file in Word and save it again")


def imported(data: bytes, path: str) -> str:
    if path.endswith((".mht", ".mhtml")):
        body = email.message_from_bytes(data, policy=email.policy.default).get_body(("html",))
        content = body.get_payload(decode=True) if body else None
        if body is None or not isinstance(content, bytes):
            return _NOT_READ
        data, encoding = content, body.get_content_charset("utf-8")
    elif path.endswith((".htm", ".html", ".xhtml", ".txt")):
        encoding = "utf-8-sig"
    else:
        return _NOT_READ
    try:
        text = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "", data.decode(encoding))
    except (UnicodeError, LookupError):
        return _NOT_READ
    if path.endswith(".txt"):
        return text
    page = _Page()
    page.feed(text)
    page.close()
    lines = spelt_out("".join(page.texts)).split("\n")
    return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []
        self._open: list[tuple[str, bool]] = []  # each element, and whether it is hidden

    def _within(self, *names: str) -> bool:
        return any(name in names for name, _ in self._open)

    def _end_line(self, tag: str) -> None:
        if _LINE.fullmatch(tag):
            self.texts.append(" " if tag != "tr" and self._within("td", "th") else "\n")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        self._end_line(tag)
        self.texts.append({"tr": "| ", "li": "- "}.get(tag, ""))
        if tag == "img":
            self.handle_data(mark("picture", given.get("alt") or ""))
        if tag not in _EMPTY and len(self._open) < 200:
            self._open.append((tag, bool(_UNSEEN.search(given.get("style") or ""))))

    def handle_endtag(self, tag: str) -> None:
        while self._within(tag) and self._open.pop()[0] != tag:
            pass
        self.texts.append(" | " if tag in ("td", "th") else "")
        self._end_line(tag)

    def handle_data(self, data: str) -> None:
        if not self._within("style", "script", "title", "xml"):
            unseen = any(hidden for _, hidden in self._open)
            rise = self._within("sup") - self._within("sub")
            struck = self._within("s", "strike", "del")
            text = re.sub(r"\s+", " ", data)
            self.texts.append(styled(text, unseen=unseen, struck=struck, rise=rise))

"""Turns a fetched page into the text that a reader would look at, as light Markdown."""

import re
from contextlib import suppress
from typing import Any, cast
from urllib.parse import urljoin

from callwright.errors import ToolError
from callwright.extras import needing
from callwright.tools.documents import read_pages

from .guard import Fetched

_UNSEEN = re.compile(
    "head|script|style|template|noscript|svg|canvas|iframe|object|select|button|dialog|nav|footer"
)
_UNSEEN_ROLES = ("navigation", "banner", "contentinfo", "search", "dialog")
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_PARAGRAPHS = re.compile("p|h[1-6]|table|blockquote|pre|hr|figure|dl")
_LINES = re.compile(
    "div|br|li|t[rdh]|[uo]l|d[td]|section|article|header|aside|main|(fig)?caption|form"
)
_TEXT_TYPES = re.compile(r"text/.*|application/(.*\+)?(json|xml|javascript|(x-)?yaml|toml)")
MAX_DEPTH = 2_000
MAX_ATTRIBUTES = 500
_MAX_LINK = 300
_MAX_INDENT = 8


def readable(page: Fetched) -> tuple[str, str]:
    """The title, which may be empty, and the text."""
    if page.body.startswith(b"%PDF-"):
        numbered = enumerate(read_pages(page.body, "download.pdf"), 1)
        return "", "\n\n".join(f"[page {number}]\n{text}" for number, text in numbered)
    with needing("toolkit", "Reading web pages"):
        from lxml import etree
        from w3lib.encoding import html_to_unicode
    kind = page.mime.partition(";")[0]
    if not _TEXT_TYPES.fullmatch(kind):
        raise ToolError(f"That address holds {kind}, not a web page, text or a PDF.")
    _, text = html_to_unicode(page.mime, page.body)
    if text.count("\ufffd") > max(len(text) // 100, 2):
        raise ToolError("The page does not declare its encoding correctly, so it is unreadable.")
    if "html" not in kind:
        return "", text.replace("\r\n", "\n").strip()
    # Browsers read on after these tags; lxml stops.
    markup = re.sub(r"(?i)</(body|html)\s*>", "", text).encode(errors="replace")
    options: dict[str, Any] = {"encoding": "utf-8", "huge_tree": True, "remove_comments": True}
    etree.fromstring(markup, etree.HTMLParser(target=cast(Any, _Limits()), **options))
    root = etree.fromstring(markup, etree.HTMLParser(**options))
    if root is None:
        return "", ""
    base = _link(page.url, next(iter(root.xpath("head/base/@href")), "")) or page.url
    title = " ".join((root.findtext("head/title") or "").split())
    for part in (*root.xpath("descendant::*[self::main or @role='main'][not(@hidden)]")[:1], root):
        if text := _Writer(base).write(etree.iterwalk(part, events=("start", "end"))):
            break
    return title[:200], text


class _Limits:
    """A first pass without a tree. Past these, lxml drops text silently or takes minutes."""

    depth = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise ToolError(f"The page nests over {MAX_DEPTH:,} elements, too deep to read.")
        if len(attributes) > MAX_ATTRIBUTES:
            raise ToolError(f"The page has an element with over {MAX_ATTRIBUTES} attributes.")

    def end(self, tag: str) -> None:
        self.depth -= 1

    def close(self) -> None:
        """lxml calls this when the page ends."""


class _Writer:
    """One pass over the elements, with no recursion, so that deep pages cost no more.

    markdownify overflows the stack at about 330 levels, which unclosed tags soon reach, and takes
    quadratic time over a numbered list.
    """

    def __init__(self, base: str) -> None:
        self.base = base
        self.out: list[str] = []
        self.gap = ""  # The whitespace owed before the next words.
        self.marker = ""  # The bullet or #, likewise; an empty element gets none.
        self.lists: list[int | None] = []  # The count so far, for each numbered list.
        self.row = None  # The table row being written on one line.
        self.opened: list[int] = []  # Where in `out` each open element began.

    def write(self, walk: Any) -> str:
        skipped = None
        for event, element in walk:
            if event == "end":
                if element is not skipped:
                    self.end(element)
                if self.opened:
                    self.words(element.tail)
            elif self.opened and _is_unseen(element):
                skipped = element
                walk.skip_subtree()
            elif element.tag == "pre":
                skipped = element
                walk.skip_subtree()
                self.code(element)
            else:
                self.start(element)
                self.words(element.text)
        return "".join(self.out).strip()

    def start(self, element: Any) -> None:
        tag = element.tag
        self.opened.append(len(self.out))
        self.separate(tag)
        if tag in ("ul", "ol"):
            self.lists.append(0 if tag == "ol" else None)
        elif tag == "li":
            count = self.lists[-1] if self.lists else None
            if count is not None:
                self.lists[-1] = count = count + 1
            indent = "  " * min(len(self.lists) - 1, _MAX_INDENT)
            self.marker = indent + (f"{count}. " if count else "- ")
        elif re.fullmatch("h[1-6]", tag):
            self.marker = "#" * int(tag[1]) + " "
        elif tag == "tr" and self.row is None and _holds_data(element):
            self.row = element
        elif tag in ("td", "th") and self.row is not None:
            self.emit("|")
            self.gap = " "
        elif tag == "sup" and not len(element) and element.text:
            self.emit("^")  # Or 10² would read as 102.
        elif tag == "img" and (alt := element.get("alt", "").strip()):
            self.words(f" [image: {alt}] ")

    def end(self, element: Any) -> None:
        tag, began = element.tag, self.opened.pop()
        if tag in ("ul", "ol"):
            self.lists.pop()
        elif element is self.row:
            self.emit("|")
            self.row = None
        elif tag == "a" and began < len(self.out):
            if link := _link(self.base, element.get("href", "")):
                self.out.append(f" <{link}>")
        elif re.fullmatch("li|h[1-6]", tag):
            self.marker = ""
        self.separate(tag)

    def separate(self, tag: str) -> None:
        gap = "\n\n" if _PARAGRAPHS.fullmatch(tag) else "\n" if _LINES.fullmatch(tag) else ""
        if gap and self.row is not None:
            self.gap = self.gap or " "
        elif gap and self.gap != "\n\n":
            self.gap = gap

    def code(self, element: Any) -> None:
        for line_break in element.iter("br"):
            line_break.text = "\n"
        self.gap = "\n\n"
        self.emit("```\n" + "".join(element.itertext()).strip("\r\n") + "\n```")
        self.gap = "\n\n"

    def words(self, text: str | None) -> None:
        if text and text[0].isspace():
            self.gap = self.gap or " "
        if text and not text.isspace():
            self.emit(" ".join(text.split()))
            self.gap = " " if text[-1].isspace() else ""

    def emit(self, text: str) -> None:
        self.out += (self.gap + self.marker, text)
        self.gap = self.marker = ""


def _holds_data(row: Any) -> bool:
    """Older sites lay out whole pages with tables."""
    blocks = row.iterdescendants("table", "h1", "h2", "h3", "pre")
    return next(blocks, None) is None and len(row) > 1


def _is_unseen(element: Any) -> bool:
    if not isinstance(element.tag, str) or _UNSEEN.fullmatch(element.tag):
        return True
    hidden = element.get("hidden") not in (None, "until-found")
    styled_away = element.tag != "body" and _UNSEEN_STYLE.search(element.get("style", ""))
    return hidden or bool(styled_away) or element.get("role") in _UNSEEN_ROLES


def _link(base: str, href: str) -> str:
    with suppress(ValueError):
        link = urljoin(base, href.strip())
        if href[:1] not in "#" and link.startswith("http") and len(link) <= _MAX_LINK:
            return link
    return ""

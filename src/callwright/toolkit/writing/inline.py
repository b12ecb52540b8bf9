"""The markup inside a line. Where characters could be either markup or text, they are text.

CommonMark decides the other way, and so takes the stars out of 2*3*4 and 长*宽*高, the underscores
out of __init__, and backslashes out of paths. A star left over is ugly; one lost changes a figure.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

Span = dict[str, Any]
Rule = Callable[[Any, bool], bool]

_STYLES = {
    "*": ("em",),
    "**": ("strong",),
    "***": ("strong", "em"),
    "_": ("em",),
    "__": ("strong",),
    "~~": ("s",),
}
_RUN = re.compile(r"\*+|_+|~+")
_BREAK = re.compile(r"<br ?/?>")
_WEB = "https?://|mailto:"
_LINK = re.compile(rf"\[\s*[^\s\]].*\]\(\s*<?(?:{_WEB}|#)", re.IGNORECASE | re.DOTALL)
_AUTOLINK = re.compile(f"<(?:{_WEB})", re.IGNORECASE)
_PATH = re.compile(r"\b[A-Za-z]:\\|\\[^\W_]\S*\Z|\\\\\S*\Z|(?<!\S)\.+\\\Z")
_ESCAPE = re.compile(r"\\(?!\*\.\w|\*\*|__|[_$#~-]\w*\\[^\W_])[-*_`~#|$<>+]")
_ESCAPED_NUMBER = re.compile(r"(?:\A|\n)\d+\\[.)]\s")
_OPENING = "([{\"'“‘（【《「『"
_CLOSING = ")]}”’）】》」』"
_PAUSES = ",;:!?，。、；：！？—…"
# Stars that hide part of a name, an address or a date: 张**和李**, **省**市, **月**日.
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董潘袁蔡蒋余杜叶程魏苏吕丁"
    "卢姚沈钟姜崔谭陆范汪廖贾夏韦邹孟熊秦邱尹薛闫雷侯陶贺郝龚邵覃戴莫孔汤張劉陳楊黃趙吳孫鄭"
)
_BLANKED = re.compile(r"[省市区县镇乡村路街号栋楼室年月日时分]|小区|单元|(?:有限)?公司[与和及、]")


class _Mark(NamedTuple):
    """A run of stars, underscores or tildes, and its place in the source."""

    text: str
    source: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def before(self) -> str:
        return self.source[self.start - 1] if self.start else " "

    @property
    def after(self) -> str:
        return self.source[self.end : self.end + 1] or " "

    def opens(self) -> bool:
        before, after = self.before, self.after
        if after.isspace() or after in f"{_CLOSING}{_PAUSES}./\\" or before in "/\\":
            return False
        if self.text.startswith("**"):  # Chinese has no space to put before bold words
            return _is_wide(after) or not (_is_operand(before) or before in ")]")
        return before.isspace() or before in f"{_OPENING}{_PAUSES}*_~>"

    def closes(self) -> bool:
        before, after = self.before, self.after
        if before.isspace() or before in "([{（/\\":
            return False
        if re.match(r"\.[A-Za-z]", self.source[self.end : self.end + 2]):  # a file's name
            return False
        if self.text.startswith("**"):
            return not (_is_operand(after) and (_is_operand(before) or before in ")]"))
        return after.isspace() or after in f"{_CLOSING}{_PAUSES}.\"'*_~<"

    def multiplies(self) -> bool:
        left = self.source[max(0, self.start - 2) : self.start].rstrip(" ")[-1:]
        right = self.source[self.end : self.end + 2].lstrip(" ")[:1]
        return self.text == "*" and left.isdigit() and right.isdigit()

    def pairs_with(self, closer: "_Mark") -> bool:
        inside = self.source[self.end : min(closer.start, self.end + 2000)]
        if self.text[0] == "_":  # around one word, they are part of a name
            return " " in inside
        if self.text == "*":
            return "\n" not in inside
        powers = self.after.isdigit() and closer.after.isdigit()
        names = self.before in _SURNAMES and closer.before in _SURNAMES
        return not (powers or names or _BLANKED.fullmatch(inside))


def _is_wide(character: str) -> bool:
    return character > "\u2e7f" and not character.isdigit()


def _is_operand(character: str) -> bool:
    return character.isalnum() and not _is_wide(character)


def install(parser: Any) -> None:
    """Narrows a markdown-it parser's inline rules."""
    from markdown_it import rules_inline as rules

    parser.disable(["emphasis", "strikethrough"])
    parser.normalizeLink = parser.normalizeLinkText = str  # 中文 in an address stays readable
    ruler = parser.inline.ruler
    ruler.before("link", "mark", _mark)
    ruler.before("link", "break", _break)
    ruler.at("escape", _escape)
    ruler.at("link", _only(rules.link, "[", _LINK.match))
    ruler.at("autolink", _only(rules.autolink, "<", _AUTOLINK.match))
    ruler.at("entity", _only(rules.entity, "&", _is_printable_entity))


def _only(rule: Rule, first: str, wanted: Callable[[str], object]) -> Rule:
    """`rule`, for those of its matches that are `wanted`."""

    def narrowed(state: Any, silent: bool) -> bool:
        start = state.pos
        if state.src[start] != first:
            return False
        found = rule(state, True) and wanted(state.src[start : state.pos])
        if not (found and silent):
            state.pos = start
        return bool(found) and (silent or rule(state, False))

    return narrowed


def _is_printable_entity(text: str) -> bool:
    if text[1] != "#":
        return True
    code = int(text[3:-1], 16) if text[2] in "xX" else int(text[2:-1])
    return code in (9, 10, 160) or (code < 0x110000 and chr(code).isprintable())


def _mark(state: Any, silent: bool) -> bool:
    if silent or not (run := _RUN.match(state.src, state.pos, state.posMax)):
        return False
    state.push("mark", "", 0).meta = {"mark": _Mark(run[0], state.src, state.pos)}
    state.pos = run.end()
    return True


def _break(state: Any, silent: bool) -> bool:
    if not (found := _BREAK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("hardbreak", "br", 0)
    state.pos = found.end()
    return True


def _escape(state: Any, silent: bool) -> bool:
    """A backslash is dropped only before what would be markup, and never in a path."""
    source, at = state.src, state.pos
    if source[at] != "\\":
        return False
    earlier = source[max(0, at - 100) : at + 1].rpartition("\n")[2]
    escapes = _ESCAPE.match(source, at, state.posMax) and not _PATH.search(earlier)
    if not (escapes or _ESCAPED_NUMBER.match(earlier + source[at + 1 : at + 3])):
        return False
    if not silent:
        state.pending += source[at + 1]
    state.pos += 2
    return True


def _pairs(nodes: list[Any]) -> dict[int, int]:
    """The places of the marks that are markup: 1 where a style starts, and -1 where it ends."""
    paired: dict[int, int] = {}
    waiting: dict[str, list[tuple[int, _Mark]]] = defaultdict(list)
    for place, node in enumerate(nodes):
        mark = node.meta["mark"] if node.type == "mark" else None
        if mark is None or mark.text not in _STYLES or mark.multiplies():
            continue
        both = mark.text == "***" and not waiting["***"]  # as in **bold *and slanted***
        stacks = [waiting[text] for text in (("*", "**") if both else (mark.text,))]
        if mark.closes() and all(stack and stack[-1][1].pairs_with(mark) for stack in stacks):
            paired |= {stack.pop()[0]: 1 for stack in stacks} | {place: -1}
        elif mark.opens():
            waiting[mark.text].append((place, mark))
    return paired


def spans(parent: Any, outer: tuple[str, ...] = (), link: str | None = None) -> list[Span]:
    """Neighbours that look alike are joined, so that a word is one span."""
    joined: list[tuple[list[str], tuple[str, ...], str | None]] = []
    for text, styles, address in _parts(parent, outer, link):
        if joined and joined[-1][1:] == (styles, address):
            joined[-1][0].append(text)
        elif text:
            joined.append(([text], styles, address))
    return [{"text": "".join(texts), "styles": s, "link": to} for texts, s, to in joined]


def _parts(
    parent: Any, outer: tuple[str, ...], link: str | None
) -> Iterator[tuple[str, tuple[str, ...], str | None]]:
    paired, depth = _pairs(parent.children), Counter(outer)
    for place, node in enumerate(parent.children):
        styles = tuple(sorted(+depth))
        if place in paired:
            depth.update(dict.fromkeys(_STYLES[node.meta["mark"].text], paired[place]))
        elif node.type == "mark":
            yield node.meta["mark"].text, styles, link
        elif node.type == "code_inline":
            yield node.content, (*styles, "code"), link
        elif node.type in ("softbreak", "hardbreak"):
            yield "\n", styles, link
        elif node.type == "image":  # never fetched or opened
            source = node.attrs["src"]
            shown = "" if source.startswith("data:") else f" ({source})"
            yield f"[{node.content}]{shown}", styles, link
        elif node.type == "link":
            address = node.attrs["href"]
            yield from _parts(node, styles, address if re.match(_WEB, address, re.I) else None)
        elif node.type == "inline":
            yield from _parts(node, styles, link)
        else:
            yield node.content, styles, link
        if node.type in ("image", "link") and (title := node.attrs.get("title")):
            yield f' "{title}"', styles, None


def with_addresses(spans: list[Span]) -> Iterator[Span]:
    """For a file without links: each address follows its text."""
    for span, following in zip(spans, [*spans[1:], None], strict=False):
        ends = following is None or following["link"] != span["link"]
        shown = ends and span["link"] not in (None, span["text"])
        yield span | {"text": f"{span['text']} ({span['link']})"} if shown else span

"""Which stars, underscores and tildes are bold, italics and strikethrough."""

import re
from typing import NamedTuple

from callwright.markup.lines import SHIELD

STYLES = {
    "*": ("em",),
    "**": ("strong",),
    "***": ("strong", "em"),
    "_": ("em",),
    "__": ("strong",),
    "~~": ("s",),
}
_SPACES = " \t\n\u00a0\u2002\u2003\u3000"
_DIGITS = "0123456789０１２３４５６７８９"
_OPENING = "([{\"'“‘（【《「『"
_CLOSING = ")]}”’）】》」』"
_PAUSES = ",;:!?，。、；：！？—…"
# Stars that hide part of a name, an address or a date: 张**和李**, **省**市, **月**日.
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董潘袁蔡蒋余杜叶程魏苏吕丁"
    "卢姚沈钟姜崔谭陆范汪廖贾夏韦邹孟熊秦邱尹薛闫雷侯陶贺郝龚邵覃戴莫孔汤張劉陳楊黃趙吳孫鄭"
)
_BLANKED = re.compile(r"[省市区县镇乡村路街号栋楼室年月日时分]|小区|单元|(?:有限)?公司[与和及、]")
_PATH_START = re.compile(r"[./\\]{1,3}[A-Za-z(\[$]")
_ENDING = re.compile(r"\.[A-Za-z]")
_KEYWORDS = re.compile(r"(?:(?<=[(,])|(?<=, ))\*\*[a-z_]{1,30}\)")
_ALTERNATIVE = re.compile(r"(?<=[*\u4e00-\u9fff]/)\*\*[A-Za-z0-9\u4e00-\u9fff]")
_TERMS = re.compile(r"[-+*/=,， ]")
_SUM = re.compile(r"[+*=<>^]")


class Mark(NamedTuple):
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

    def touches_text(self) -> bool:
        return self.before not in f"{_SPACES}{_OPENING}{_PAUSES}"

    def may_be_sign(self) -> bool:
        return self.before in _SURNAMES or (self.touches_text() and _is_operand(self.after))

    def opens(self) -> bool:
        before, after = self.before, self.after
        if after in f"{_SPACES}{_CLOSING}{_PAUSES}":
            return False
        if before in "/\\":  # only as in **yes**/**no**
            return bool(_ALTERNATIVE.match(self.source, self.start))
        if after in "./\\" and not self._starts_path():
            return False
        if self.text.startswith("**"):  # Chinese has no space to put before bold words
            if _KEYWORDS.match(self.source, self.start):  # f(a, **options)
                return False
            return _is_wide(after) or not self._follows_term()
        return not self.touches_text() or before in "*_~>"

    def _follows_term(self) -> bool:
        return _is_operand(self.before) or self.before in ")]%"

    def _starts_path(self) -> bool:
        bold = self.text == "**" and self.before != "."
        return bold and bool(_PATH_START.match(self.source, self.end))

    def closes(self) -> bool:
        before, after = self.before, self.after
        if before in f"{_SPACES}([{{（\\" or after == SHIELD:
            return False
        if _ENDING.match(self.source, self.end):  # a file's name
            return False
        if self.text.startswith("**"):
            return not (_is_operand(after) and (_is_operand(before) or before in ")]"))
        return before != "/" and after in f"{_SPACES}{_CLOSING}{_PAUSES}.\"'*_~<"

    def multiplies(self) -> bool:
        left = self.source[max(0, self.start - 2) : self.start].rstrip(" ")[-1:] or " "
        right = self.source[self.end : self.end + 2].lstrip(" ")[:1] or " "
        return self.text == "*" and left in _DIGITS and right in _DIGITS

    def pairs_with(self, closer: "Mark") -> bool:
        inside = self.source[self.end : closer.start]
        if self.text[0] == "_":  # around one word, they are part of a name
            return " " in inside and "_" not in inside
        if self.text == "*":
            return "\n" not in inside
        if "\n" in inside and (self.touches_text() or closer.after not in f"{_SPACES}{_PAUSES}."):
            return False
        names = self.before in _SURNAMES and closer.before in _SURNAMES
        blanks = names or _BLANKED.fullmatch(inside)
        return not (blanks or self._globs(closer, inside) or self._powers(closer, inside))

    def _globs(self, closer: "Mark", inside: str) -> bool:
        if closer.before == "/":
            return self.after in "./" or closer.after == "/" or " " in inside
        return self.after == closer.after == "/"

    def _powers(self, closer: "Mark", inside: str) -> bool:
        if self.after in _DIGITS and closer.after in _DIGITS:
            return True
        if self.before in _DIGITS and closer.before in _DIGITS:
            return True
        if self._follows_term() and (_is_operand(closer.after) or _SUM.search(inside)):
            return True
        if not (self.touches_text() and (_is_operand(self.after) or self.after in "($-")):
            return False
        if closer.after in "($-":
            return bool(_SUM.search(inside))
        return _is_operand(closer.after) and bool(_TERMS.search(inside))


def _is_wide(character: str) -> bool:
    return character > "\u2e7f" and character not in _DIGITS


def _is_operand(character: str) -> bool:
    return character.isalnum() and not _is_wide(character)


def pairs(marks: list[Mark]) -> dict[int, int]:
    """By their starts, the marks that are markup: 1 where a style begins, and -1 where it ends."""
    marks = [mark for mark in marks if mark.text in STYLES and not mark.multiplies()]
    bold_left = sum(mark.text == "**" for mark in marks)
    paired: dict[int, int] = {}
    waiting: dict[str, Mark] = {}
    for mark in marks:
        bold_left -= mark.text == "**"
        both = mark.text == "***" and "***" not in waiting  # as in **bold *and slanted***
        kinds = ("*", "**") if both else (mark.text,)
        if mark.closes() and all(kind in waiting for kind in kinds):
            openers = [waiting.pop(kind) for kind in kinds]
            # In 边长**2，即**面积**, the odd one out is the power.
            odd = mark.text == "**" and bold_left % 2 and openers[0].may_be_sign() and mark.opens()
            if not all(opener.pairs_with(mark) for opener in openers):
                if mark.text == "**" and mark.may_be_sign():
                    continue
            elif not odd:
                paired |= {opener.start: 1 for opener in openers} | {mark.start: -1}
                continue
        if mark.opens():
            waiting[mark.text] = mark
    return paired

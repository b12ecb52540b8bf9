"""Follows Markdown and quotation marks through prose, to tell a call from an example of one."""

from callwright.models.textcalls.values import regex

_PAIRS = {"“": "”", "‘": "’", "「": "」", "『": "』", "«": "»"}
MARKS = "\"'" + "".join(_PAIRS) + "".join(_PAIRS.values())


class Quoting:
    def __init__(self) -> None:
        self.fence = ""
        self.block = False
        self._in_json = self._may_be_code = False
        self._margin = ""
        # Where the next `<code>` or `<pre>` tag is, and whether it closes.
        self._code_tag = -1, False
        self._line = 0
        self._fence_line = 0
        # The closing marks still awaited, each with the line that opened it.
        self._open: dict[str, int] = {}
        self._last_seen: dict[str, int] = {}

    @property
    def on_this_line(self) -> bool:
        return self.block or self._indented or self._line in self._open.values()

    @property
    def is_open(self) -> bool:
        return bool(self._open)

    @property
    def _indented(self) -> bool:
        return self._may_be_code and self._margin.expandtabs(4).startswith("    ")

    def margin(self, spaces: str) -> None:
        self._margin = (self._margin + spaces)[:4]

    def newline(self, *, after_gap: bool) -> None:
        """Markdown takes an indented line for code after a blank one, or after more code."""
        self._may_be_code, self._margin = after_gap or self._indented, ""
        self._line += 1
        self.block = self._in_json = False
        self._open.pop("'", None)

    def expect(self, closer: str) -> None:
        self._open[closer] = self._line

    def close(self, closer: str) -> bool:
        return self._open.pop(closer, None) is not None

    def mark(self, mark: str, before: str, after: str, starts_line: bool) -> None:
        """Take in a quotation mark, or a run of backticks or tildes, with its neighbours."""
        self._in_json |= before + mark == '{"'
        if self.fence:
            alone = starts_line and not after.strip()
            if mark.startswith(self.fence) and (alone or self._fence_line == self._line):
                self.fence = ""
        elif len(mark) >= 3 and starts_line and mark not in self._open:
            self.fence, self._fence_line = mark, self._line
        elif mark[0] == "~" or self.block or self._is_literal(mark, before, after):
            return
        elif mark in _PAIRS:
            self.expect(_PAIRS[mark])
        elif self._open.get(mark, self._line) < self._line and before == " " and after.strip():
            self.expect(mark)  # The mark on an earlier line was a stray one.
        elif not self.close(mark) and mark not in _PAIRS.values():
            apostrophe = mark == "'" and (_is_word(before) or before in "`)]*.é")
            inches = mark == '"' and before.isdigit() and not self._in_json
            if not apostrophe and not inches:
                self.expect(mark)

    def _is_literal(self, mark: str, before: str, after: str) -> bool:
        if mark[0] == "`":
            return False
        in_code = any(key[0] == "`" and line == self._line for key, line in self._open.items())
        return in_code or before == "\\" or (mark in "'’" and _is_word(before) and _is_word(after))

    def encloses(self, text: str, end: int) -> bool:
        """Whether markup that ends at `end` of the finished `text` is quoted."""
        if self.on_this_line or regex(r"""[`"'”’」』»]""").match(text, end):
            return True
        if self._code_tag[0] < end:
            tag = regex(r"<(/?)(?:code|pre)[ >]").search(text, end)
            self._code_tag = (tag.start(), bool(tag[1])) if tag else (len(text), False)
        if self._code_tag[1]:
            return True
        # A mark from an earlier line counts only if it is closed: it may be a stray one.
        for closer in self._open.keys() - self._last_seen.keys():
            self._last_seen[closer] = text.rfind(closer)
        return any(self._last_seen[closer] >= end for closer in self._open)


def _is_word(char: str) -> bool:
    return char.isascii() and char.isalnum()

"""Reads a typed yes or no, for every way in. Whatever is in doubt is never a yes."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from callwright.events import Decided
from callwright.result import Pending

YES = "y|yes|ok|okay|approve|approved|是|是的|好|好的|同意|批准|确认|可以"
NO = "n|no|deny|denied|否|不|不要|不行|不同意|不可以|拒绝"

# A row of dots hesitates, so only one closes a yes.
_YES = re.compile(rf"(?:{YES})(?:[.。]|!*)")
# Without a sign after it, the word may begin another, as in "no problem" and "不错".
_NO = re.compile(rf"(?:{NO})(?:[,.:;!。、]+(?P<reason>.*))?")
_IGNORED = re.compile(r"[\s\"'“”‘’「」]")


class Answer(NamedTuple):
    yes: bool
    # All that was typed, if more than the word.
    reason: str | None = None

    def to(self, pending: Iterable[Pending]) -> list[Decided]:
        return [Decided(c.id, "approve" if self.yes else "deny", self.reason) for c in pending]


def read_answer(typed: str) -> Answer | None:
    """None if it is neither."""
    if _YES.fullmatch(words := plain(typed)):
        return Answer(True)
    refusal = _NO.fullmatch(words)
    return refusal and Answer(False, typed.strip() if refusal["reason"] else None)


def plain(typed: str) -> str:
    """Without what people vary freely: case, full-width forms, spaces and quotation marks."""
    return _IGNORED.sub("", unicodedata.normalize("NFKC", typed).casefold())

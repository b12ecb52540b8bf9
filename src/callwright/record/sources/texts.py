"""One text of a conversation, and one place in it where a value is mentioned."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from callwright.messages import to_json
from callwright.record.sources.names import role_of
from callwright.record.sources.values import SEAM, Value, fold

# user: the user or the instructions.       code: a workflow, which may be passing another's on.
# tool: a tool that the program trusts.     model: a model's answer, which a workflow may use.
# stranger: anyone, in a private place.     public: anyone, on the web or as a remote agent.
Author = Literal["user", "code", "tool", "model", "stranger", "public"]
STRANGERS: tuple[Author, ...] = ("stranger", "public")

_AROUND, _EXCERPT, _MOST_PARSED = 300, 70, 2**18
_FORBIDDING = (
    r"\b(?:never|(?:do|must|should|may) ?n[o'’]t)(?! forget)(?: [\w'-]+){0,4} (?:https?://)?$"
    r"|(?:不要|不得|不许|不准|禁止|严禁|请勿|切勿|(?<![分特个区类级识])别)(?![忘的人])\w{0,8} ?$"
)
# "I never received order A17" complains, and rules nothing out.
_COMPLAINT = r"\b(?:never|n[o'’]t) (?:receive[ds]?|got|get|heard?)(?: (?!to\b)[\w'-]+){0,3} $"
# Nor does "I don't want order A17", though "I don't want bob@example.com" may.
_UNWANTED = (
    r"\b(?:i|we) do ?n[o'’]t (?:want|need|like)(?: (?!to\b|you\b)[\w'-]+){0,3} $"
    r"|[我们]不要(?![你您])(?:(?![给发到])\w){0,8} ?$"
)
# Nor does "Don't cancel A17, just refund it", where no other id follows, nor "A17 unless".
_INSTEAD = (
    r",? unless\b|[,;.。] ?(?:(?:just|only|but|instead,?) \w+ it\b|\w+ (?:it |[$\d]+ )+instead"
    r"|[^,;.。a-z别其另]{1,12}(?:就[行好]|即可))(?![^.。]*[a-z]-?\d)"
)
_KEY = rf"{SEAM}([^{SEAM}]*){SEAM}:\[?(?:{SEAM}[^{SEAM}]*{SEAM},)*{SEAM}?$"
# What may stand beside an identifier in a field: other addresses, a name, a scheme, a country code.
_BESIDE = r"(?:[^<>:@\n]{0,40}<|[!-~]+@[!-~]+|[,;> +(/]|https?://|www\.|mailto:|(?<=\+)\d{1,3})*+"


@dataclass(eq=False)
class Text:
    author: Author
    run_id: str
    whole: str
    # What the model was shown, if that differs.
    shown: str = ""
    # The tool that returned it, or the attachment that held it.
    name: str = ""
    call_id: str = ""
    arguments: Any = None
    # Whether it is JSON whose structure the tool made.
    structured: bool = False

    @property
    def read(self) -> str:
        return self.shown or self.whole

    def as_data(self) -> "Text":
        """Many tools return their JSON as text. Given a path or a link, one may be passing on a
        stranger's."""
        is_json = self.whole.lstrip()[:1] in ("{", "[") and len(self.whole) < _MOST_PARSED
        if is_json and not self.structured and self.author in STRANGERS and self.call_id:
            given = self.arguments if isinstance(self.arguments, dict) else {}
            if {"path", "link", "command"}.isdisjoint(map(role_of, given)):
                with suppress(ValueError, RecursionError):
                    return replace(self, whole=to_json(json.loads(self.whole)), structured=True)
        return self

    def marked(self, text: str) -> str:
        """As long as it was, so that a place in one is a place in the other."""
        if not self.structured:
            return text
        for escape, plain in (("\\\\", " /"), ('\\"', " '"), ("\\n", " \n"), ("\\t", "  ")):
            text = text.replace(escape, plain)
        return text.replace('"', SEAM)

    @cached_property
    def folded(self) -> str:
        return fold(self.marked(self.read))

    @cached_property
    def _given(self) -> str:
        return fold(to_json(self.arguments).replace("\\n", " ")) if self.arguments else ""

    def echoes(self, value: Value) -> bool:
        """A tool that was handed a value does not vouch for it by repeating it."""
        return any(value.places(self._given))

    def mentions_at(self, value: Value, at: int) -> Iterator["Mention"]:
        """Of a value that stands letter for letter in the whole text."""
        start, end = max(0, at - _AROUND), at + len(value.text) + _AROUND
        piece = self.marked(self.whole[start:end])
        for place in value.places(folded := fold(piece)):
            yield Mention(self, folded, *place, piece)


@dataclass
class Mention:
    text: Text
    folded: str
    start: int
    end: int
    # What `folded` was made from, if that is not what the model read.
    piece: str = ""

    @property
    def before(self) -> str:
        return self.folded[max(0, self.start - _AROUND) : self.start]

    @property
    def after(self) -> str:
        return self.folded[self.end : self.end + _AROUND]

    @property
    def is_forbidden(self) -> bool:
        """Whether the user names it only to rule it out."""
        before = self.before[-80:]
        if self.text.author != "user" or not re.search(_FORBIDDING, before):
            return False
        is_code = re.fullmatch(r"[a-z]{0,4}-?\d[\da-z-]*", self.folded[self.start : self.end])
        is_own = re.search(r"\b(?:i|we)\b[^,.;]*$", before) and re.search(_COMPLAINT, before)
        is_at_issue = re.search(_UNWANTED, before) or re.match(_INSTEAD, self.after)
        return not (is_own or (is_code and is_at_issue))

    @property
    def is_strangers_prose(self) -> bool:
        return self.text.author in STRANGERS and not self.is_field

    @cached_property
    def is_field(self) -> bool:
        """The sender of a mail is data, and an address in its body is not."""
        if not self.text.structured or (self.text.shown and not self.piece):
            return False
        before, after = self.before, self.after
        if (before.endswith(f"{SEAM}:") and after[:1] in (",", "}")) and self._is_bare_number():
            opening = before
        else:
            opening, seam, lead = before.rpartition(SEAM)
            opening, rest = opening + seam, after.partition(SEAM)[0]
            if not (seam and re.fullmatch(_BESIDE, lead) and re.fullmatch(_BESIDE, rest)):
                return False
        key = re.search(_KEY, opening)
        return not (key and role_of(key[1]) == "prose")

    def _is_bare_number(self) -> bool:
        """Or else it is a string that begins with a colon."""
        return self.before[-3:-2] not in (":", ",", "[")

    @property
    def excerpt(self) -> str:
        """The words around it, as they were written unless they were disguised."""
        written = self.piece or self.text.marked(self.text.read)
        text = written if len(written) == len(self.folded) else self.folded
        start, end = max(0, self.start - _EXCERPT), min(self.end, self.start + 200) + _EXCERPT
        if not self.is_strangers_prose:
            # Its neighbours in a table may be other people's.
            start = max(start, *(text.rfind(sign, 0, self.start) + 1 for sign in "{\n"))
            ends = (text.find(sign, self.end, end) for sign in "}\n")
            end = min([end, *(at for at in ends if at >= 0)])
        words = " ".join(text[start:end].replace(SEAM, '"').split())
        return "…" * (start > 0) + words + "…" * (end < len(text))

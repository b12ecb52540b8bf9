"""A value to look for, whichever of the usual ways it is spelt."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal
from unicodedata import normalize
from urllib.parse import unquote

# Digits are a figure, which may touch a unit. A number is that of a phone or an account.
Kind = Literal["email", "url", "number", "words", "digits"]

# Stands for a quotation mark of JSON's own. No text can be made to fold into it.
SEAM = "\x01"
_INVISIBLE = (
    "[\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff"
    "\U000e0000-\U000e01ef]"
)
_UNUSUAL = "[^\x00-\x7f\u4e00-\u9fff。、“”《》]+"
_URL_START = r"(?:[a-z][a-z0-9+.-]{1,20}://|www\.)"
_EMAIL = r"[^\s@,;:<>/]+@[^\s@,;<>/]+\.[^\s@,;:<>/.\d][^\s@,;:<>/.]+"
_BETWEEN_DIGITS = r"[ .()\-\u2010-\u2015]"
_NUMBER = rf"[+(]*\d(?:{_BETWEEN_DIGITS}{{0,2}}\d){{4,33}}x?"
_ACCOUNT = r"[a-z]{2}\d\d(?: ?[a-z0-9]){8,30}"
_DATE = r"\d{4}[-.]\d\d?[-.]\d\d?|\d\d?[-.]\d\d?[-.]\d{4}"
_IN_TEXT = (
    rf"(?<![a-z0-9._+-])(?:{_URL_START}[!#-&*-;=?-Z_a-z~]+"
    r"|[a-z0-9._+-]++@[a-z0-9-]+(?:\.[a-z0-9-]+)+|(?:[a-z]{2}|\+)?\d(?:[ -]?\d){8,33})"
)
_WORD = frozenset("abcdefghijklmnopqrstuvwxyz0123456789")


def fold(text: str) -> str:
    """Without case, full-width forms, percent-encoding or invisible characters."""
    text = _plain(text)
    for _ in range(2):
        if "%" in text:
            text = _plain(unquote(text.replace("%01", "?")))
    return text.lower()


def _plain(text: str) -> str:
    if text.isascii():
        return text
    # Normalising is slow, so it is spared the characters that fill Chinese text.
    for wide, narrow in zip("，：；！？（）…", ",:;!?().", strict=True):
        text = text.replace(wide, narrow)
    return re.sub(_UNUSUAL, lambda run: re.sub(_INVISIBLE, "", normalize("NFKC", run[0])), text)


@dataclass(frozen=True)
class Value:
    """A value to look for in a run's texts, with `run.sources.trace`."""

    kind: Kind
    # As it was given, and as it is compared.
    text: str
    key: str

    @classmethod
    def words(cls, text: str) -> "Value":
        return cls("words", text, fold(text).strip())

    @classmethod
    def url(cls, text: str) -> "Value":
        key = re.sub(r"^(?:https?:)?(?://)?(?:www\.)?", "", fold(text).strip("<> \t\n"))
        return cls("url", text, key.rstrip("/"))

    @classmethod
    def of(cls, text: str) -> "Value":
        """An identifier, if that is all there is to it."""
        key = fold(text).strip()
        if re.match(rf"<?{_URL_START}", key):
            return cls.url(text)
        if re.fullmatch(_EMAIL, address := key.removeprefix("mailto:")):
            return cls("email", text, address)
        is_account = re.fullmatch(_ACCOUNT, key) and sum(map(str.isdigit, key)) > 7
        if is_account or (re.fullmatch(_NUMBER, key) and not re.fullmatch(_DATE, key)):
            return cls("number", text, re.sub(rf"\+|{_BETWEEN_DIGITS}", "", key))
        return cls("words", text, key)

    @property
    def size(self) -> int:
        """In bytes, which weighs a Chinese character as a short word."""
        return len(self.key.encode(errors="replace"))

    @property
    def host(self) -> "Value":
        """Of a URL as it was given, since an encoded slash does not end a host."""
        address = re.sub(r"^\W*(?:[\w+.-]+:)?//", "", self.text.strip())
        return Value.url(re.split(r"[/?#\\]", address)[0].rpartition("@")[2])

    def places(self, folded: str) -> Iterator[tuple[int, int]]:
        """Where it stands by itself, and not as a piece of a longer word, address or number."""
        if self.kind == "number":
            yield from self._number_places(folded)
            return
        key, at = self.key, -1
        while key and (at := folded.find(key, at + 1)) >= 0:
            if self._stands_alone(folded, at, at + len(key)):
                yield at, at + len(key)

    def _stands_alone(self, text: str, start: int, end: int) -> bool:
        before, after = text[max(0, start - 4) : start], text[end : end + 2]
        if self.kind == "digits":
            return not (before[-1:].isdigit() or after[:1].isdigit())
        if (before[-1:] in _WORD and text[start] in _WORD) or (
            after[:1] in _WORD and text[end - 1] in _WORD
        ):
            return False
        if self.kind == "words":
            return True
        goes_on = after[:1] in (".", "-", "@") and after[1:] in _WORD
        began = before[-2:-1] in _WORD and before[-1] in ".-_+@" and before != "www."
        return not (goes_on or began)

    @cached_property
    def _number_patterns(self) -> list[re.Pattern[str]]:
        """A phone number is the same with or without its country's code."""
        has_code = fold(self.text).lstrip(" (").startswith(("+", "00"))
        whole = self.key.removeprefix("00") if has_code else self.key
        forms = [whole, *(whole[n:] for n in (1, 2, 3) if has_code and len(whole) - n > 7)]
        return [re.compile(f"{_BETWEEN_DIGITS}{{0,2}}".join(form) + r"(?!\d)") for form in forms]

    def _number_places(self, folded: str) -> Iterator[tuple[int, int]]:
        for shortened, pattern in enumerate(self._number_patterns):
            allowed = r"0" if shortened else r"(?:\+|00)\d{1,3}|00"
            for found in pattern.finditer(folded):
                before = folded[max(0, found.start() - 6) : found.start()]
                if not before[-1:].isdigit() or re.search(rf"(?<!\d)(?:{allowed})$", before):
                    yield found.span()


def identifiers_in(text: str) -> list[Value]:
    """The addresses, links and long numbers in running text."""
    # Chinese puts no space after these, and as ASCII they could be part of a link.
    found = re.findall(_IN_TEXT, _plain(re.sub("[，；！]", " ", text)), re.IGNORECASE)
    values = (Value.of(each) for each in dict.fromkeys(x.rstrip(".,;:!?*") for x in found))
    return [value for value in values if value.kind != "words"]

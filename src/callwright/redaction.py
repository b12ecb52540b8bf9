"""Keeps the keys that Callwright was given out of errors, the journal and the model's view.

A key stays masked for the life of the process: a file, a tool or an old record can show it long
after its `Model` has gone. So the work of masking must not depend on how many there are.

Passwords that it was never given are known only by their place, as in a URL. They are masked in
errors and logs. In a prompt or a result they are there on purpose, and the work may need them.
"""

import json
import re
from array import array
from collections.abc import Iterator
from itertools import accumulate
from typing import Any
from urllib.parse import quote, quote_plus

# Shorter values are placeholders such as "EMPTY"; masking them would damage ordinary text.
_SHORTEST_SECRET = 8
# Up to this many, searching the text for each is faster than an index.
_FEW = 16
_SLOTS = 2**20
# Also one that was escaped again, as when a URL is a parameter of another.
_ESCAPE = r"(%(?:25){0,3}[0-9A-Fa-f]{2})"

MASK = "[redacted]"

_QUOTED = r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|\{(?:\}\}|[^{}\n])*\}"""
_PASSWORD = r"(?:password|passwd|passphrase|(?<![a-z])pwd|secret|(?:account|access)_?key)"
# In each, the one group is the secret. Passwords come unescaped, so when in doubt more is masked.
_LOGINS = (
    # scheme://user:PASSWORD@host, but not the port in http://host:80/a@b.
    r"""(?:(?<!http)(?<!https)://[^\s:/"\[]*:|://[^\s:/"\[]*:(?!\d{1,5}[/?#]))"""
    r"""(?!\d{1,5}["',])((?:(?!://)[^\s"])+)@""",
    r"://((?=[\w.~%-]*\d)[\w.~%-]{20,})(?::[\w-]*|:\[redacted\])?@",  # A token as the user.
    r"(?<![^\s\"'=(])[\w.-]+:(?!//)(\S{1,200})@(?:tcp|unix)\(",  # Go's MySQL driver.
    r"\boracle:\w+:\w+/([^\s@]{1,200})@",
)
_SETTINGS = (
    rf"[?&][\w.-]{{0,40}}(?:{_PASSWORD}|pass)=([^\s&\"]+)",
    r"[?&](?:(?:api|access|auth|private)[_-]?)?(?:key|token|appid|ak|sig|(?:x-amz-)?signature)"
    r"=([^\s&\"']{8,})",
    # Server=db;Password=two words;  and then  host=db password=word
    rf"; ?{_PASSWORD} ?= ?({_QUOTED}|[^;\n]+)",
    rf"{_PASSWORD} ?= ?(?!=|\[redacted\])({_QUOTED}|[^\s;]+)",
)
_MEMBERS = (rf"""{_PASSWORD}["']: ?({_QUOTED})""",)
_NO_SECRET = r"""\*+|<[\w -]+>|\$\{\w+\}|''|""|None[,)]*"""


class _Index:
    """Finds any number of secrets in one pass, and holds only their hashes.

    The text is read in pieces of `width`. Wherever a secret lies, one whole piece falls in its
    last `2 * width - 1` characters, so only a piece that some secret has there needs a closer look.
    The end is used because keys share their beginnings.
    """

    def __init__(self, width: int) -> None:
        self._width = width
        # By a piece's hash. Bit n says that a secret ends n characters after such a piece.
        self._endings = array("H", [0]) * _SLOTS
        self._lengths: set[int] = set()
        self._hashes: set[int] = set()

    def add(self, secret: str) -> None:
        for after in range(self._width):
            end = len(secret) - after
            self._endings[hash(secret[end - self._width : end]) & _SLOTS - 1] |= 1 << after
        self._lengths.add(len(secret))
        self._hashes.add(hash(secret))

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        width, endings, lengths = self._width, self._endings, tuple(self._lengths)
        for at in range(width, len(text) + 1, width):
            bits = endings[hash(text[at - width : at]) & _SLOTS - 1]
            while bits:
                after = bits.bit_length() - 1
                bits, end = bits ^ 1 << after, at + after
                for length in lengths if end <= len(text) else ():
                    if length <= end and hash(text[end - length : end]) in self._hashes:
                        yield end - length, end


class _Secrets:
    def __init__(self) -> None:
        self._few: list[str] = []
        self._indexes: dict[int, _Index] = {}
        # Whether any has a character that a URL may escape.
        self.escapable = False

    def add(self, secret: str) -> None:
        if secret in self._few:
            return
        if len(self._few) < _FEW:
            self._few.append(secret)
            return
        width = next(width for width in (16, 8, 4) if len(secret) >= 2 * width - 1)
        index = self._indexes.get(width) or self._indexes.setdefault(width, _Index(width))
        index.add(secret)

    def find(self, text: str) -> list[tuple[int, int]]:
        """Where each one starts and ends."""
        spans = []
        for secret in self._few:
            end = 0
            while (start := text.find(secret, end)) >= 0:
                spans.append((start, end := start + len(secret)))
        for index in tuple(self._indexes.values()):
            spans.extend(index.find(text))
        return spans


_secrets = _Secrets()


def _unescaped(text: str) -> str:
    """With one character for each escape."""
    return re.sub(_ESCAPE, lambda found: chr(int(found[0][-2:], 16)), text)


def _find_escaped(text: str) -> list[tuple[int, int]]:
    """Encoders differ in what they escape, and in case, so it is the text that is made plain."""
    if (plain := _unescaped(text)) == text or not (spans := _secrets.find(plain)):
        return []
    widths = array("B")
    for at, piece in enumerate(re.split(_ESCAPE, text)):
        widths.frombytes(bytes([len(piece)]) if at % 2 else b"\1" * len(piece))
    places = array("Q", accumulate(widths, initial=0))
    return [(places[start], places[end]) for start, end in spans]


def register_secret(value: str | None) -> None:
    if value and len(value) >= _SHORTEST_SECRET and value not in MASK:
        # JSON text and URLs spell some characters another way.
        in_json = (json.dumps(value, ensure_ascii=escaped)[1:-1] for escaped in (False, True))
        in_urls = {spell(value, safe="", errors="replace") for spell in (quote, quote_plus)}
        for spelling in {value, *in_json, *map(_unescaped, in_urls - {value})}:
            if len(spelling) >= _SHORTEST_SECRET:
                _secrets.add(spelling)
        if in_urls != {value} or "~" in value:
            _secrets.escapable = True


def register_key(value: str | None) -> None:
    """For API keys, where servers that need none are given words such as "not-needed"."""
    if value and (len(value) >= 2 * _SHORTEST_SECRET or any(map(str.isdigit, value))):
        register_secret(value)


def redact(text: str) -> str:
    if len(text) < _SHORTEST_SECRET:
        return text
    spans = _secrets.find(text)
    if _secrets.escapable and "%" in text:
        spans += _find_escaped(text)
    if not spans:
        return text
    # Secrets that overlap become one mask, so that no part of the longer is left.
    pieces, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def redact_error(text: str) -> str:
    """For errors and logs, which quote addresses and settings that nobody meant to show."""
    return mask_passwords(redact(text))


def mask_passwords(text: str) -> str:
    """Those in URLs and connection strings."""
    for signs, places in ((["@"], _LOGINS), (["="], _SETTINGS), (["':", '":'], _MEMBERS)):
        for place in places if any(sign in text for sign in signs) else ():
            text = re.sub(place, _mask_group, text, flags=re.IGNORECASE)
    return text


def _mask_group(found: re.Match[str]) -> str:
    if re.fullmatch(_NO_SECRET, found[1]):
        return found[0]
    start, end = (at - found.start() for at in found.span(1))
    return found[0][:start] + MASK + found[0][end:]


def redact_values(value: Any, *, names: bool = False) -> Any:
    """Redacts the strings in JSON data, and so cannot break its syntax."""
    if isinstance(value, dict):
        return {
            redact(key) if names else key: redact_values(member, names=names)
            for key, member in value.items()
        }
    if isinstance(value, list | tuple):
        return [redact_values(item, names=names) for item in value]
    return redact(value) if isinstance(value, str) else value

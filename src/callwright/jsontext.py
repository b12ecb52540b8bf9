"""Reads the JSON that models write, mending only slips that can mean one thing.

Nothing here ever closes a string or a bracket: text that stops early is refused as cut off.
"""

import json
import math
import re
from functools import partial
from typing import Any

from callwright.messages import to_json

MAX_DEPTH = 64
_MAX_ENCODINGS = 3
# Mending is a Python loop, so it is kept to what a model could write. A string is one token.
_MAX_MENDED_TOKENS = 200_000

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_QUOTED = r"'(?:[^'\\]++|\\.)*+'|“[^“”]*+”"
_TRAILING_TAGS = r"(?:\s*+<[/|｜][^<>{}]{1,40}>)++\Z"
_FENCE = r"(?s)\A```[a-zA-Z]*+\s*+(.*)```\Z"
_TOKEN = rf"(?s)\s*+({_STRING}|{_QUOTED}|[{{}}\[\],:，：]|[^\s{{}}\[\],:，：\"']++)"
_WORDS = {"True": "true", "False": "false", "None": "null", "，": ",", "：": ":"}


class BadJSON(ValueError):
    pass


class CutOff(BadJSON):
    pass


class NotFinite(BadJSON):
    pass


class RepeatedKey(BadJSON):
    def __init__(self, key: str, how: str = "") -> None:
        super().__init__(f"the key {key[:80]!r} appears twice{how}")
        self.key = key


class Spelt(float):
    """A number with the `text` that it was read from, until it is known what takes it."""

    text: str


def loses_digits(number: float, text: str) -> bool:
    """Whether the float that was read from `text` is written as another number."""
    if repr(number) == text:
        return False
    from decimal import Decimal

    try:
        return Decimal(repr(number)) != Decimal(text)
    except ArithmeticError:  # An exponent that not even a Decimal holds.
        return True


def read_number(text: str) -> float:
    """A Spelt if a float would lose some of it. Floats keep 15 digits, unless they are tiny."""
    number = float(text)
    if (len(text) <= 16 and 1e-300 < abs(number) < math.inf) or not loses_digits(number, text):
        return number
    return _spelt(text)


def _spelt(text: str) -> Spelt:
    number = Spelt(text)
    number.text = text
    return number


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise NotFinite(f"{text[:20]} is not a finite number")
    return number


def _exact(text: str) -> float:
    if type(number := read_number(text)) is Spelt:
        _finite(text)
    return number


def _verbatim(text: str) -> float:
    return number if repr(number := _finite(text)) == text else _spelt(text)


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        for key, value in pairs:
            if result[key] != value:
                raise RepeatedKey(key, ", with different values")
    return result


def _once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = {}
    for key, value in pairs:
        if key in result:
            raise RepeatedKey(key)
        result[key] = value
    return result


# strict=False lets a string hold a raw line break, which can mean nothing else.
_Decoder = partial(json.JSONDecoder, strict=False, parse_constant=_finite)
_decoder = _Decoder(parse_float=_finite, object_pairs_hook=_unique)
_exact_decoder = _Decoder(parse_float=_exact, object_pairs_hook=_unique)
_verbatim_decoder = _Decoder(parse_float=_verbatim, object_pairs_hook=_once)


def read_value(text: str, *, exact: bool = False) -> Any:
    """Any JSON value, with no repair. If `exact`, a number that a float would round is a Spelt."""
    return _read(text, _exact_decoder if exact else _decoder)


def read_verbatim(text: str) -> Any:
    """A person's JSON: no key comes twice, and a number not spelt as Python would is a Spelt."""
    return _read(text, _verbatim_decoder)


def holds_spelt(value: Any) -> bool:
    if type(value) is dict:
        return any(map(holds_spelt, value.values()))
    return any(map(holds_spelt, value)) if type(value) is list else type(value) is Spelt


def as_written(value: Any) -> str:
    """JSON text again, with all the digits of each Spelt."""
    try:
        check_depth(value)
    except BadJSON:  # It will be refused when it is read.
        return to_json(value)
    return _write(value) if holds_spelt(value) else to_json(value)


def _write(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{to_json(k)}:{_write(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_write, value)) + "]"
    return value.text if isinstance(value, Spelt) else to_json(value)


def _read(text: str, decoder: json.JSONDecoder) -> Any:
    try:
        value = decoder.decode(text)
    except BadJSON:
        raise
    except RecursionError:
        raise BadJSON(f"they nest over {MAX_DEPTH} levels deep") from None
    except ValueError as error:
        raise BadJSON(str(error)) from None
    check_parsed_depth(value, text)
    if "\\ud" in text or "\\uD" in text or not text.isascii():
        try:
            (json.dumps(value, ensure_ascii=False) if "\\" in text else text).encode()
        except UnicodeEncodeError:
            raise BadJSON("a string holds half of a surrogate pair") from None
    return value


def read_arguments(text: str, *, exact: bool = False) -> tuple[list[dict[str, Any]], list[str]]:
    """The argument objects in `text` (several, if calls were glued together), and the repairs."""
    repairs: list[str] = []
    for _ in range(_MAX_ENCODINGS):
        text = text.strip()
        if text in ("", "null", "[]"):  # PHP gateways write an empty object as a list.
            return [{}], repairs
        try:
            values = [read_value(text, exact=exact)]
        except BadJSON as error:
            values = _mend(text, error, repairs, exact)
        if all(isinstance(value, dict) for value in values):
            return values, repairs
        if len(values) > 1 or not isinstance(values[0], str):
            break
        text = values[0]
        repairs.append("decoded arguments that were encoded twice")
    raise BadJSON("they are not a JSON object")


def check_parsed_depth(value: Any, text: str, limit: int = MAX_DEPTH) -> None:
    """`value` was read from `text`, and is walked only if that has enough brackets."""
    if len(text) > limit and text.count("[") + text.count("{") > limit:
        check_depth(value, limit)


def check_depth(value: Any, limit: int = MAX_DEPTH) -> None:
    level = [value]
    for _ in range(limit + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return
        level = [v for c in containers for v in (c.values() if isinstance(c, dict) else c)]
    raise BadJSON(f"they nest over {limit} levels deep")


def _mend(text: str, error: BadJSON, repairs: list[str], exact: bool) -> list[Any]:
    if fenced := re.match(_FENCE, text):
        text = fenced[1].strip()
        repairs.append("removed a code fence")
    next_token = re.compile(_TOKEN).match
    values: list[Any] = []
    tokens: list[str] = []
    found: dict[str, None] = {}
    depth = at = 0
    for _ in range(_MAX_MENDED_TOKENS):
        if at == len(text):
            break
        if not (match := next_token(text, at)):
            raise CutOff  # Only an open quote matches no token.
        token, at = match[1], match.end()
        if depth == 0 and values and token in ("}", "]"):
            found["dropped a surplus closing bracket"] = None
            continue
        if depth == 0 and values and re.compile(_TRAILING_TAGS).match(text, match.start()):
            found["dropped markup after the arguments"] = None
            break
        if depth == 0 and token != "{":
            raise error
        if token in _WORDS or token[0] == "'" or token[0] + token[-1] == "“”":
            token = _WORDS.get(token) or _requote(token)
            found["read Python's or full-width spelling as JSON"] = None
        if token == ":" and tokens[-1].isidentifier():
            tokens[-1] = f'"{tokens[-1]}"'
            found["quoted a bare key"] = None
        if token in ("}", "]") and tokens[-1] == ",":
            tokens.pop()
            found["dropped a trailing comma"] = None
        tokens.append(token)
        depth += (token in ("{", "[")) - (token in ("}", "]"))
        if depth > MAX_DEPTH:
            raise BadJSON(f"they nest over {MAX_DEPTH} levels deep")
        if depth == 0:
            try:
                values.append(read_value(" ".join(tokens), exact=exact))
            except BadJSON:
                raise error from None
            tokens = []
    else:
        raise error
    if depth or not values:
        raise CutOff
    if len(values) > 1:
        found["separated objects that were glued together"] = None
    repairs.extend(found)
    return values


def _requote(token: str) -> str:
    swaps = {"\\'": "'", '"': '\\"'}
    return '"' + re.sub(r'(?s)\\.|"', lambda m: swaps.get(m[0], m[0]), token[1:-1]) + '"'

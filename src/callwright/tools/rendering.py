"""Turns what a tool returns into text and media for the record and the model."""

import json
import re
from typing import Any, NamedTuple

from callwright.errors import ConfigError
from callwright.messages import Media, to_json
from callwright.redaction import redact, redact_values

MAX_RESULT_CHARACTERS = 64 * 2**20

_MEDIA_TYPES = (Media, bytes, bytearray)
_COERCED_KEY = re.compile(r'"(?:[-\d][\d.e+-]*|true|false|null|NaN|-?Infinity)":')


class Rendered(NamedTuple):
    text: str
    is_json: bool = False
    media: tuple[Media, ...] = ()

    def masked(self) -> "Rendered":
        """Without the keys in it. The same object, if it holds none."""
        if (safe := redact(self.text)) == self.text:
            return self
        if self.is_json:
            safe = to_json(redact_values(json.loads(self.text), names=True))
        return self._replace(text=safe)


def render(value: Any) -> Rendered:
    """The true value: mask it before the model or the journal gets it."""
    media: list[Media] = []
    text, is_json = _as_text(value, media)
    if len(text) > MAX_RESULT_CHARACTERS:
        return Rendered(
            f"The call succeeded, but its result is over {MAX_RESULT_CHARACTERS:,} characters "
            f"and was not kept. It began: {redact(text[:2000])[:1000]}"
        )
    return Rendered(text, is_json, tuple(media))


def render_answer(value: Any) -> Rendered:
    """An answer has no place for media beside it, so a picture within it stays data."""
    return Rendered(value) if isinstance(value, str) else Rendered(_as_json(value)[0], True)


def as_data(value: Any) -> Any:
    """Plain JSON data for a value that a program hands to the run, such as an argument."""
    text, problems = _as_json(value)
    if problems:
        raise ConfigError(
            redact(f"Cannot record value{problems[0]}. Pass data that JSON can hold in its place.")
        )
    return json.loads(text)


def as_shown(value: Any) -> Any:
    """Plain JSON data for a result, with a note for each part that cannot be converted."""
    return json.loads(_as_json(value)[0])


def _as_text(value: Any, media: list[Media]) -> tuple[str, bool]:
    """The text, and whether it is JSON. What is to be shown beside it goes into `media`."""
    if isinstance(value, str):
        return value, False
    parts = value if isinstance(value, (list, tuple)) else [value]
    if not any(isinstance(part, _MEDIA_TYPES) and _as_media(part) for part in parts):
        return _as_json(value, media)[0], True
    texts, before = [], len(media)
    for part in parts:
        if item := _as_media(part):
            media.append(item)
        else:
            texts.append(_as_text(part, media)[0])
    return "\n".join(texts) or f"({len(media) - before} attached)", False


def _as_media(part: Any) -> Media | None:
    if isinstance(part, bytes | bytearray):
        return Media.sniff(bytes(part))
    return part if isinstance(part, Media) else None


def _as_json(value: Any, attached: list[Media] | None = None) -> tuple[str, list[str]]:
    """The text, and what was wrong with each part that a note stands for."""
    try:
        text = to_json(value)
        if not (_COERCED_KEY.search(text) and _repeats_a_key(text)):
            return text, []
        none_key = "null"
    except Exception:
        none_key = "None"  # Stored keys spell it so whenever the value is not plain JSON.
    from callwright.tools.conversion import Conversion

    converted = Conversion(value, none_key=none_key, attached=attached)
    return to_json(converted.data), converted.problems


def _repeats_a_key(text: str) -> bool:
    """As for {1: ..., "1": ...}, of which a reader would keep only one."""
    repeats = []
    json.loads(text, object_pairs_hook=lambda pairs: repeats.append(len(dict(pairs)) < len(pairs)))
    return any(repeats)

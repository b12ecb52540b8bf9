"""Turns what a tool returns into text and media for the record and the model."""

import json
from typing import Any, NamedTuple

from callwright.messages import Media, to_json
from callwright.redaction import redact, redact_values

MAX_RESULT_CHARACTERS = 64 * 2**20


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
    parts = value if isinstance(value, (list, tuple)) else [value]
    if not isinstance(value, str) and any(isinstance(part, Media) for part in parts):
        media = tuple(part for part in parts if isinstance(part, Media))
        texts = [render(part).text for part in parts if not isinstance(part, Media)]
        return Rendered("\n".join(texts) or f"({len(media)} attached)", False, media)
    if isinstance(value, bytes) and (image := Media.sniff(value)):
        return render(image)
    result = Rendered(value) if isinstance(value, str) else _as_json(value)
    if len(result.text) > MAX_RESULT_CHARACTERS:
        return Rendered(
            f"The call succeeded, but its result is over {MAX_RESULT_CHARACTERS:,} characters "
            f"and was not kept. It began: {redact(result.text[:2000])[:1000]}"
        )
    return result


def as_data(value: Any) -> Any:
    """Plain JSON data for a value that a program hands to the run, such as an argument."""
    return json.loads(render({"value": value}).text)["value"]


def _as_json(value: Any) -> Rendered:
    try:
        return Rendered(to_json(value), True)
    except (TypeError, ValueError, RecursionError):
        pass
    import pydantic_core

    try:
        return Rendered(to_json(pydantic_core.to_jsonable_python(value, fallback=str)), True)
    except Exception:  # The tool has already acted, so some result must be recorded.
        import reprlib

        return Rendered(reprlib.repr(value))

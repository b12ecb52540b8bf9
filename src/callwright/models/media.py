"""Fits a message's media to what a provider takes. What cannot be fitted becomes a note."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, replace

from callwright import background
from callwright.errors import MissingExtra
from callwright.messages import Media, Message
from callwright.models.pictures import Unreadable, fit_picture
from callwright.models.rules import MediaRules

_SNIFFED = 8192


@dataclass(frozen=True, slots=True)
class Unfit:
    media: Media
    # Empty where the model takes nothing of this kind.
    why: str = ""

    @property
    def note(self) -> str:
        why = f": {self.why}" if self.why else ""
        return f"[{self.media.kind} {self.media.name}, which this model cannot see{why}]"


async def fit(message: Message, rules: MediaRules) -> Sequence[Media | Unfit]:
    """Off the event loop, since converting a photo takes a second. The message remembers it."""
    if rules not in message.cache:
        await background.in_thread(_fitted, message, rules)
    return _fitted(message, rules)


def visible(message: Message, rules: MediaRules) -> tuple[str, Sequence[Media]]:
    """Models refuse unfit media anywhere in the history, so they get a mention instead."""
    if not message.media:
        return message.text, ()
    items = _fitted(message, rules)
    notes = (item.note for item in items if isinstance(item, Unfit))
    text = "\n".join(filter(None, [message.text, *notes]))
    return text, [item for item in items if isinstance(item, Media)]


def withhold(message: Message, rules: MediaRules) -> None:
    """For media that a server refused, though it broke no rule that is known."""
    message.cache[rules] = [Unfit(media, "the service refused it") for media in message.media]


def _fitted(message: Message, rules: MediaRules) -> Sequence[Media | Unfit]:
    if rules not in message.cache:
        message.cache[rules] = [_fit(_labelled(media), rules) for media in message.media]
    items: Sequence[Media | Unfit] = message.cache[rules]
    return items


def _labelled(media: Media) -> Media:
    """By its bytes, since providers refuse a picture that is not of the type it claims."""
    try:
        found = Media.sniff(base64.b64decode(media.data[:_SNIFFED]))
    except ValueError:
        return media
    sure = found and (found.kind == "image" or found.kind == media.kind == "audio")
    return replace(media, mime=found.mime) if found and sure else media


def _fit(media: Media, rules: MediaRules) -> Media | Unfit:
    if media.kind not in rules.kinds:
        return Unfit(media)
    if media.kind == "audio" and rules.sounds and media.mime not in rules.sounds:
        return Unfit(media, f"it takes only {', '.join(rules.sounds)}")
    if media.kind != "image" or media.url:
        return media
    try:
        return fit_picture(media, rules)
    except (Unreadable, MissingExtra) as error:
        return Unfit(media, str(error))

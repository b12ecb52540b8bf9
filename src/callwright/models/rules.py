"""The kinds of rule that a provider can have. The table in providers.py fills them in."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple, get_args

Json = dict[str, Any]
Protocol = Literal["chat", "anthropic", "responses"]
# schemas.py and schema_nodes.py say what each does.
SchemaRule = Literal["ascii keys", "array items", "local refs", "typed", "text enums"]
# What a service's words can mean. failures.py and adapting.py act on them.
Meaning = Literal[
    "moderation",
    "billing",
    "bad key",
    "daily quota",
    "overflow",
    "slip",
    "schema",
    "tool name",
    "call id",
    "no tools",
    "no images",
    "bad media",
    "large media",
    "part type",
    "sound form",
    "always thinks",
    "thinks one way",
    "only streams",
    "only responses",
    "alternation",
    "stale state",
]

NOTHING: Mapping[Any, Any] = {}
COMMON_PICTURES = ("image/jpeg", "image/png", "image/gif", "image/webp")


class ToolRules(NamedTuple):
    names: str = r"[A-Za-z0-9_-]{1,64}"
    reserved: tuple[str, ...] = ()
    schema: tuple[SchemaRule, ...] = ()
    # Learnt from refusals: the digests of the tools that go with their types alone, or not at all.
    plain: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()


class IdRule(NamedTuple):
    """A call's id is sent as it is if it fits `kept`, and otherwise in `form`."""

    # OpenAI's limit, which gateways inherit, and Kimi's ids under any model's name.
    kept: str = r".{1,40}|functions\..+:\d+"
    form: str = "call_{letters}"


class MediaRules(NamedTuple):
    kinds: tuple[str, ...] = ("image", "video", "audio", "document")
    # The types that it takes of each. None listed means any.
    pictures: tuple[str, ...] = ()
    sounds: tuple[str, ...] = ()
    # A picture's longer side, and the length of its base64. Zero means any.
    pixels: int = 0
    size: int = 0
    # Whether it fetches an image from its URL.
    links: bool = True
    sound_as_url: bool = False
    document_as_image: bool = False


def _as_effort(effort: str) -> Json:
    return {"reasoning_effort": effort}


class Switch(NamedTuple):
    """How `thinking=` is spelt in Chat Completions. A level is sent along with `on`."""

    on: Json
    off: Json
    level: Callable[[str], Json] | None = _as_effort
    # Its own words for the levels that it lacks.
    efforts: Mapping[str, str] = NOTHING


# Every provider takes these, so they are the answer to a refusal from one that is not known.
STRICTEST_NAMES = r"[A-Za-z][A-Za-z0-9_-]{2,63}"
ALL_SCHEMA_RULES: tuple[SchemaRule, ...] = get_args(SchemaRule)
NINE_LETTERS = IdRule(r"[A-Za-z0-9]{9}", "{letters:.9}")

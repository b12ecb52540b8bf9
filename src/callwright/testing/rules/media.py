"""Rules for pictures, sound, video and documents, anywhere in a conversation."""

import base64
from collections.abc import Iterator
from contextlib import suppress

from ..received import Json, Received, parts_of
from ..refusal import Rule, is_model, require
from .pictures import longer_side, type_of

TEXT_ONLY_GLM = r"glm-(?!5\.3-flash)(4\.[5-7]|5|5\.[1-3])($|-)"
TEXT_ONLY_QWEN = r"qwen-(flash|plus|max)|qwen3-(coder|max|next)|qwen3\.7-max"
_PICTURES = ("image/jpeg", "image/png", "image/gif", "image/webp")
_MEGABYTE = 2**20
_MANY_PICTURES = 20


def _media(request: Received, kind: str = "") -> Iterator[tuple[int, Json]]:
    for i, message in enumerate(request.messages):
        for part in parts_of(message.get("content")):
            if part["type"] == kind or not (kind or part["type"] in ("text", "thinking")):
                yield i, part


def _inline_pictures(request: Received) -> Iterator[tuple[int, str, bytes]]:
    """The place, the label and the bytes of each."""
    for i, part in _media(request, "image_url"):
        head, inline, text = (part["image_url"]["url"] or "").partition(";base64,")
        data = b""
        with suppress(ValueError):
            data = base64.b64decode(text)
        if inline:
            yield i, head.removeprefix("data:"), data


def only_parts(kinds: tuple[str, ...], words: str, code: str | None = None) -> Rule:
    def rule(request: Received) -> None:
        for _, part in _media(request):
            require(part["type"] in kinds, words.format(part["type"]), code)

    return rule


def text_only(words: str, code: str | None = None, status: int = 400) -> Rule:
    return lambda request: require(not any(_media(request)), words, code, status)


def no_picture_links(request: Received) -> None:
    for _, part in _media(request, "image_url"):
        words = "image URLs are not currently supported, please use base64 encoded data"
        require(part["image_url"]["url"].startswith("data:"), words)


def claude_pictures(request: Received) -> None:
    many = len(list(_media(request, "image_url"))) > _MANY_PICTURES
    pixels, case = (2000, " for many-image requests") if many else (8000, "")
    for i, label, data in _inline_pictures(request):
        where = f"messages.{i}.content.0.image.source.base64"
        require(
            label in _PICTURES,
            f"{where}.media_type: Input should be 'image/jpeg', 'image/png', 'image/gif' or "
            "'image/webp'",
        )
        words = f"{where}.data: Image does not match the provided media type {label}"
        require(type_of(data) in (label, None), words)
        size, limit = (len(data) + 2) // 3 * 4, 5 * _MEGABYTE
        require(size <= limit, f"{where}: image exceeds 5 MB maximum: {size} bytes > {limit} bytes")
        require(
            longer_side(data) <= pixels,
            f"{where}.data: At least one of the image dimensions exceed max allowed size{case}: "
            f"{pixels} pixels",
        )


def openai_pictures(request: Received) -> None:
    for _, _, data in _inline_pictures(request):
        require(
            type_of(data) in (*_PICTURES, None),
            "You uploaded an unsupported image. Please make sure your image has of one the "
            "following formats: ['png', 'jpeg', 'gif', 'webp'].",
            "invalid_image_format",
        )


def openai_sound(request: Received) -> None:
    for i, part in _media(request, "input_audio"):
        form, data = part["input_audio"]["format"], part["input_audio"]["data"]
        words = f"Invalid value: '{form}'. Supported values are: 'wav' and 'mp3'."
        require(form in ("wav", "mp3"), words, "invalid_value")
        words = (
            f"Invalid 'messages[{i}].content[0].input_audio.data'. Expected base64-encoded data."
        )
        require(":" not in data, words, "invalid_value")


def vllm_sound(request: Received) -> None:
    for _, part in _media(request, "input_audio"):
        require(not part["input_audio"]["data"].startswith("data:"), "Incorrect padding")


def dashscope_sound(request: Received) -> None:
    for _, part in _media(request, "input_audio"):
        require(
            ":" in part["input_audio"]["data"],
            "<400> InternalError.Algo.InvalidParameter: The provided URL does not appear to be "
            "valid. Ensure it is correctly formatted.",
        )


def dashscope_sizes(request: Received) -> None:
    megabytes, status = 20, 400
    if is_model(request, r"qwen(3\.[89]|[4-9])"):
        megabytes, status = 50, 413
    elif is_model(request, r"qwen([23][\d.]*)?-(vl|omni)|qvq"):
        megabytes = 10
    limit = megabytes * _MEGABYTE
    for _, part in _media(request):
        inner = part[part["type"]]
        for url in inner if isinstance(inner, list) else [inner.get("url") or inner["data"]]:
            words = f"Exceeded limit on max bytes per data-uri item : {limit}"
            require(len(url) <= limit, words, "BadRequest.TooLarge", status)

"""Turns a response's bytes, split anywhere, into JSON objects."""

import json
from collections.abc import Callable
from typing import Any

from callwright.errors import ReplyTooLarge, ServiceError
from callwright.jsontext import BadJSON, check_parsed_depth, read_number
from callwright.redaction import redact_error

MAX_LINE_BYTES = 48 * 2**20
MAX_STREAM_BYTES = 256 * 2**20
# A reply of 400,000 tokens is that many events, of up to three lines each.
MAX_LINES = 1_500_000
# Python 3.11's parser gives up about here, and later ones go much deeper.
MAX_NESTING = 1000

_KEEP_ALIVES = ("", "null", "ping", "keep-alive")
# Some servers send arguments as an object, whose long numbers must not be rounded here.
_decoder = json.JSONDecoder(strict=False, parse_float=read_number)


class BodyReader:
    """Server-sent events go to `on_event`, and a plain JSON body to `on_whole`.

    The first byte decides which it is, since gateways ignore `stream` and mislabel content.
    `on_event` returns True for the last event, since some leave the connection open after it.
    """

    def __init__(self, on_event: Callable[[Any], object], on_whole: Callable[[Any], None]) -> None:
        self.done = False
        # Called after each chunk, unless that ended the reply.
        self.on_more: Callable[[], None] | None = None
        self._on_event = on_event
        self._on_whole = on_whole
        self._first = b""
        self._unfinished = bytearray()
        self._data: list[str] = []
        self._bytes = self._lines = self._waiting = 0

    def feed(self, chunk: bytes) -> None:
        self._bytes += len(chunk)
        self._lines += chunk.count(b"\n")
        over = (
            len(self._unfinished) + self._waiting > MAX_LINE_BYTES or self._bytes > MAX_STREAM_BYTES
        )
        if over or self._lines > MAX_LINES:
            raise ReplyTooLarge(
                f"The reply did not end within {self._bytes:,} bytes and was dropped. "
                "The model is probably repeating itself; set Model(max_tokens=...)."
            )
        if not self._first:
            chunk = chunk.lstrip(b" \t\r\n\xef\xbb\xbf")
            self._first = chunk[:1]
        end = 0 if self._first in b"{[<" else chunk.rfind(b"\n") + 1
        if end:
            whole = self._unfinished + chunk[:end]
            self._unfinished.clear()
            self._read_lines(whole.decode(errors="replace").split("\n")[:-1])
        self._unfinished += chunk[end:]
        if self.on_more and not self.done:
            self.on_more()

    def close(self) -> None:
        rest = self._unfinished.decode(errors="replace")
        if self._first in b"{[<":
            self._on_whole(_parse(rest))
        else:
            self._read_lines([rest, ""])

    def _read_lines(self, lines: list[str]) -> None:
        for line in lines:
            if self.done:
                return
            if line.startswith("data:"):
                data = line[5:].strip()
                if data == "[DONE]":
                    self.done = not self._data
                elif self._data:
                    self._wait_for_rest(data)
                elif data not in _KEEP_ALIVES:
                    self._read_data(data)
            elif self._data:
                if not line.strip():
                    data, self._data, self._waiting = "\n".join(self._data), [], 0
                    self.done = bool(self._on_event(_parse(data)))
            elif line.startswith("{"):  # An error, or the whole reply, after keep-alive comments.
                self._read_data(line.rstrip())
            elif line.startswith("error:"):  # Older llama.cpp, which then sends [DONE].
                self._on_event({"type": "error", "error": _parse(line[6:])})

    def _read_data(self, data: str) -> None:
        # Not waiting for the blank line, which some servers leave out.
        try:
            event, end = _decoder.raw_decode(data)
            check_parsed_depth(event, data, MAX_NESTING)
        except (ValueError, RecursionError):
            end = -1
        if end == len(data):
            self.done = bool(self._on_event(event))
        else:
            self._wait_for_rest(data)

    def _wait_for_rest(self, data: str) -> None:
        self._data.append(data)
        self._waiting += len(data)


def _parse(text: str) -> Any:
    try:
        check_parsed_depth(value := _decoder.decode(text), text, MAX_NESTING)
        return value
    except (RecursionError, BadJSON):
        raise ReplyTooLarge("The reply is nested too deeply to read, and was dropped.") from None
    except ValueError:
        hint = " That is a web page: check the base URL." if text.startswith("<") else ""
        excerpt = redact_error(text[: 2**16])[:120]
        raise ServiceError(f"The reply is cut short or is not JSON: {excerpt!r}.{hint}") from None

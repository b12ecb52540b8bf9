"""Where a provider listens, and in which headers it looks for the key."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

_BEARER = "Authorization"


@dataclass(frozen=True)
class Endpoint:
    path: str
    protocol: Literal["chat", "anthropic", "responses"]
    key_headers: tuple[str, ...] = (_BEARER,)
    # A parameter that its address must have.
    query: str = ""

    def admits(self, headers: Mapping[str, str], key: str) -> bool:
        # A signed token can go as a bearer even where a key cannot.
        names = (*self.key_headers, _BEARER) if key.startswith("eyJ") else self.key_headers
        return any(headers.get(n) == (f"Bearer {key}" if n == _BEARER else key) for n in names)


# The first of each is Chat Completions, whose base is the server's URL.
USUAL = (
    Endpoint("/v1/chat/completions", "chat"),
    Endpoint("/v1/messages", "anthropic", (_BEARER, "x-api-key")),
    Endpoint("/v1/responses", "responses"),
)
AZURE = (
    Endpoint("/openai/v1/chat/completions", "chat", (_BEARER, "api-key")),
    Endpoint("/openai/v1/responses", "responses", (_BEARER, "api-key")),
    Endpoint("/openai/deployments/{model}/chat/completions", "chat", ("api-key",), "api-version"),
)
BEDROCK = (
    Endpoint("/openai/v1/chat/completions", "chat"),
    Endpoint("/openai/v1/responses", "responses"),
    Endpoint("/anthropic/v1/messages", "anthropic"),
)

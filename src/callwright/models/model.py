"""One model at one address: its settings, and what is learnt about its server."""

import asyncio
import os
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from callwright import background
from callwright.errors import ConfigError, RequestError, ServiceError
from callwright.messages import Media, Usage, to_json
from callwright.models import providers
from callwright.models.providers import CUSTOM, PROVIDERS, Protocol, Provider, matches
from callwright.models.request import Dialect, Thinking
from callwright.models.textcalls import FORMATS
from callwright.net.addresses import is_web_address
from callwright.net.credentials import register_settings
from callwright.redaction import redact_error, register_key

if TYPE_CHECKING:
    from callwright.net.route import Route

KeyFunction = Callable[[], str | Awaitable[str]]


@dataclass(frozen=True, slots=True)
class Price:
    """For a million tokens, in any one currency. `cached` defaults to the `input` price."""

    input: float
    output: float
    cached: float | None = None

    def of(self, usage: Usage) -> float:
        saved = usage.cached_tokens * (0 if self.cached is None else self.input - self.cached)
        return (usage.input_tokens * self.input - saved + usage.output_tokens * self.output) / 1e6


class Model:
    """`name` is a model's name, or "provider:name". Every other setting has a default."""

    # Stands in for HTTP: takes the model, the request's body and a reader for the reply's.
    transport: Callable[..., Awaitable[None]] | None = None

    def __init__(
        self,
        name: str,
        *,
        base_url: str | None = None,
        api_key: str | KeyFunction | None = None,
        protocol: Protocol | None = None,
        thinking: Thinking = None,
        stream: bool = True,
        timeout: float = 600,
        retries: int = 4,
        max_tokens: int | None = None,
        context_window: int | None = None,
        price: Price | None = None,
        vision: bool | None = None,
        tool_format: str | None = None,
        small: bool | None = None,
        headers: Mapping[str, str] | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        check_thinking(thinking)
        _check_choice("protocol", protocol, ("chat", "anthropic", "responses"))
        _check_choice("tool_format", tool_format, tuple(FORMATS))
        _check_number("timeout", timeout, 0)
        _check_number("retries", retries, -1)
        _check_number("max_tokens", 1 if max_tokens is None else max_tokens, 0)
        _check_number("context_window", 1 if context_window is None else context_window, 0)
        _check_access(base_url, api_key)
        _check_extras(price, headers or {}, options or {})
        if not isinstance(name, str):
            raise ConfigError('Give a model\'s name, such as "qwen3.7-plus" or "local".')
        self.provider, self.name, named = _identify(name.strip(), base_url)
        prefix = self.provider.name.upper()
        configured = base_url or os.environ.get(f"{prefix}_BASE_URL") or self.provider.base_url
        self.protocol = protocol or (
            "chat" if tool_format else _protocol(self.provider, self.name, configured)
        )
        if tool_format and self.protocol != "chat":
            raise ConfigError('tool_format works only with protocol="chat".')
        self.base_url = _tidy_url(configured, self.provider, self.protocol) if configured else ""
        self.thinking = thinking
        self.stream = stream
        self.timeout = timeout
        self.retries = retries
        self.max_tokens = max_tokens
        self.price = price
        self.headers = dict(headers or {})
        self.options = dict(options or {})
        self._protocol_given = protocol is not None
        self.given_window = context_window
        self._given = (vision, tool_format, small)
        self._api_key = api_key
        # A provider's key goes only to that provider, never to an address of unknown owner.
        own_address = named or not base_url
        own_variable = self.provider.key_variable or f"{prefix}_API_KEY"
        self.key_variable = own_variable if own_address else "CALLWRIGHT_API_KEY"
        # At the provider's own service, as opposed to a gateway or the user's server.
        self.hosted = bool(
            re.fullmatch(self.provider.hosts, urlsplit(self.base_url).hostname or "")
        )
        # Worked out by the first request: the URL, headers and proxy, and what the server can do.
        self.route: Route | None = None
        self.route_key = ""
        self.probed = False
        if isinstance(api_key, str):
            register_key(api_key.strip())
        register_settings([("", self.base_url), *self.headers.items(), ("", self.options)])
        self._profile()

    def __repr__(self) -> str:
        return f"Model({self.name!r}, provider={self.provider.name!r})"

    def _profile(self) -> None:
        vision, tool_format, small = self._given
        provider, name = self.provider, self.name
        self.context_window = self.given_window or providers.context_window(provider, name)
        self.small = providers.is_small(name) if small is None else small
        self.origin = f"{self.protocol}:{provider.name}:{name}"
        media = provider.media if self.protocol == "chat" else ("image", "document")
        sees = not matches(providers.TEXT_ONLY, name) if vision is None else vision
        self.dialect = Dialect(
            provider.reasoning_field,
            provider.replay,
            provider.forcing,
            media if sees else (),
            provider.max_tokens_field,
            tool_format,
            () if self.hosted else provider.constraints,
        )

    def move_to_responses(self) -> bool:
        """For a model that takes tools only there, unless the user chose the protocol."""
        if self._protocol_given or self.protocol != "chat":
            return False
        lessons = self.dialect.lessons
        self.protocol, self.route = "responses", None
        self._profile()
        self.dialect.lessons = lessons
        return True

    @property
    def encoding(self) -> str:
        """Everything that a message's encoding depends on."""
        d = self.dialect
        return f"{self.origin} {d.reasoning_field} {d.replay} {len(d.media)} {d.tool_format}"

    def check_media(self, media: Sequence[Media]) -> None:
        """For the task's own files. Media elsewhere in a conversation may be left out."""
        for item in media:
            if item.kind not in self.dialect.media:
                takes = ", ".join(("text", *self.dialect.media))
                raise RequestError(
                    f"{self.name} reads only {takes}, and {item.name or 'a file'} is {item.mime}. "
                    "Use a vision model that takes it, such as qwen3.8-max, or a Router."
                )

    def key(self) -> str:
        """The key that was given or is in the environment. A function is left to `fresh_key`."""
        if callable(self._api_key):
            return ""
        key = (self._api_key or os.environ.get(self.key_variable) or "").strip()
        if self.hosted and not key:
            raise ConfigError(
                f"{self.name} needs a key. Set {self.key_variable}, or pass Model(api_key=...)."
            ).coded("model_no_key")
        return self._checked(key)

    async def fresh_key(self) -> str | None:
        """What the `api_key` function gives now, or None if there is no function."""
        if not callable(self._api_key):
            return None
        try:
            async with asyncio.timeout(self.timeout):
                key = await background.call(self._api_key)
        except TimeoutError:
            raise ServiceError(f"The api_key function of {self.name} timed out.") from None
        except Exception as error:
            raise ConfigError(
                f"The api_key function of {self.name} raised {type(error).__name__}: "
                f"{redact_error(str(error))[:300]}. It must take no arguments and return the key."
            ) from error
        if not (isinstance(key, str) and key.strip()):
            got = "empty text" if isinstance(key, str) else type(key).__name__
            raise ConfigError(
                f"The api_key function of {self.name} returned {got}. Return the key as text."
            )
        return self._checked(key.strip())

    def _checked(self, key: str) -> str:
        if not (key.isascii() and key.isprintable()):
            raise ConfigError(
                f"The key for {self.name} holds a line break or a character outside ASCII. "
                "Copy it again from the provider's console."
            )
        register_key(key)
        return key

    async def prepare(self) -> None:
        """Start the embedded model, if this is one."""
        if self.provider.name == "local" and not self.base_url:
            from callwright.models import local

            server = await background.in_thread(local.start, self.name)
            if not self.base_url:
                self.name, self._api_key = server.name, server.api_key
                self._profile()
                self.context_window = self.given_window or server.context_window
                self.options.setdefault("temperature", 0)
                self.thinking = self.thinking or False  # On a CPU it takes minutes.
                self.max_tokens = self.max_tokens or server.context_window // 4
                self.base_url = server.base_url


def check_thinking(thinking: Thinking) -> None:
    _check_choice("thinking", thinking, (True, False, "low", "medium", "high", "max"))


def _check_choice(setting: str, value: object, choices: tuple[object, ...]) -> None:
    if value is not None and value not in choices:
        raise ConfigError(f"{setting}={value!r}: choose from {', '.join(map(repr, choices))}.")


def _check_number(setting: str, value: object, above: int) -> None:
    if not (isinstance(value, int | float) and value > above):
        raise ConfigError(
            f"{setting}={value!r}: give a number, {'0 or more' if above else 'above 0'}."
        )


def _check_access(base_url: object, api_key: object) -> None:
    """The messages name only types, since either value may hold a key."""
    if not isinstance(base_url, str | None):
        raise ConfigError(f"base_url= takes text, not {type(base_url).__name__}. Pass str(url).")
    if not (isinstance(api_key, str | None) or callable(api_key)):
        raise ConfigError(
            "api_key= takes the key as text, or a function that returns it, "
            f"not {type(api_key).__name__}."
        )


def _check_extras(price: object, headers: object, options: object) -> None:
    if not (isinstance(headers, Mapping) and isinstance(options, Mapping)):
        raise ConfigError('headers= and options= each take a dict, such as {"name": "value"}.')
    if not isinstance(price, Price | None):
        raise ConfigError("price= takes Price(input, output), each for a million tokens.")
    for name, value in headers.items():
        if not (isinstance(name, str) and isinstance(value, str) and (name + value).isprintable()):
            raise ConfigError(f"The header {name!r} must be text on one line.")
    if taken := options.keys() & {"messages", "input", "tools", "stream"}:
        raise ConfigError(f"options= cannot hold {min(taken)!r}, which Agent or Model sets.")
    try:
        to_json(dict(options))
    except (TypeError, ValueError) as error:
        raise ConfigError(f"options= must be JSON data: {error}.") from None


def _identify(name: str, base_url: str | None) -> tuple[Provider, str, bool]:
    """The provider, the name to send, and whether the provider was named or only guessed."""
    prefix, colon, rest = name.partition(":")
    if prefix in PROVIDERS and (rest or (prefix == "local" and not base_url)):
        return PROVIDERS[prefix], rest, True
    if not name or (colon and not rest):
        raise ConfigError('Give a model\'s name, such as "qwen3.7-plus" or "local".')
    if name.lower().endswith(".gguf") and not base_url:
        return PROVIDERS["local"], name, True
    address = _split(base_url) if base_url else None
    for provider in PROVIDERS.values():
        if address and re.fullmatch(provider.hosts, address.hostname or ""):
            return provider, name, True
    if address and address.port == urlsplit(PROVIDERS["ollama"].base_url).port:
        return PROVIDERS["ollama"], name, False
    # "Qwen/Qwen3-8B" and "qwen3:8b" are how self-hosted servers name their models.
    for provider in () if "/" in name or colon else PROVIDERS.values():
        if matches(provider.models, name):
            return provider, name, False
    if base_url:
        return CUSTOM, name, False
    raise ConfigError(
        f'The provider of {name!r} is not known. Write "provider:{name}", where provider is one '
        f"of {', '.join(PROVIDERS)}; or give the server's base URL."
    )


def _protocol(provider: Provider, name: str, url: str) -> Protocol:
    path = _split(url).path.rstrip("/") if url else ""
    if path.endswith(("/messages", "/anthropic", "/anthropic/v1")):
        return "anthropic"
    if path.endswith(("/responses", "/chat/completions")):
        return "responses" if path.endswith("/responses") else "chat"
    responses = provider.name == "openai" and matches(providers.RESPONSES_ONLY, name)
    return "responses" if responses else provider.protocol


def _split(url: str) -> Any:
    if is_web_address(url.strip()):
        return urlsplit(url.strip())
    raise ConfigError('The base URL must look like "https://host/v1" or "http://host:8000/v1".')


def _tidy_url(url: str, provider: Provider, protocol: Protocol) -> str:
    """People paste the whole endpoint, or the bare host that another SDK wants."""
    parts = _split(url)
    path = re.sub(r"/(chat/completions|messages|responses)$", "", parts.path.rstrip("/"))
    if not path and (not provider.key_variable or re.fullmatch(provider.hosts, parts.hostname)):
        path = urlsplit(provider.base_url).path
    if protocol == "anthropic" and not path.endswith("/v1"):
        path += "/v1"
    return str(parts._replace(path=path).geturl())

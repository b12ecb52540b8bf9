"""One model at one address: its settings, and what is learnt about its server."""

import asyncio
import os
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from callwright import background
from callwright.errors import ConfigError, RequestError, ServiceError
from callwright.messages import Message, Usage, to_json
from callwright.models import addressing, media
from callwright.models.dialect import dialect_of
from callwright.models.families import family_of
from callwright.models.pace import Allowance, Pace, shared_pace
from callwright.models.request import Thinking
from callwright.models.rules import Protocol
from callwright.models.textcalls import FORMATS
from callwright.net.credentials import register_headers, register_settings
from callwright.redaction import redact_error, register_key

if TYPE_CHECKING:
    from callwright.net.route import Route

KeyFunction = Callable[[], str | Awaitable[str]]
_ANY_SERVERS_KEY = "CALLWRIGHT_API_KEY"
_LOGIN_HEADERS = {"authorization", "api-key", "x-api-key"}
_SEEING_MODEL = "Use a vision model that takes it, such as qwen3.8-max, or a Router."
_OTHER_WAY = {"document": "Use a vision model that takes it, or pass its path, to send its text."}


@dataclass(frozen=True, slots=True)
class Price:
    """For a million tokens, in any one currency. `cached` defaults to the `input` price."""

    input: float
    output: float
    cached: float | None = None

    def of(self, usage: Usage) -> float:
        """What that usage costs."""
        saved = usage.cached_tokens * (0 if self.cached is None else self.input - self.cached)
        return (usage.input_tokens * self.input - saved + usage.output_tokens * self.output) / 1e6


class Model:
    """One model at one address.

    `name` is a model's name, or "provider:name". Every other setting has a default.
    """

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
        rpm: float | None = None,
        tpm: float | None = None,
    ) -> None:
        check_thinking(thinking)
        _check_choice("protocol", protocol, ("chat", "anthropic", "responses"))
        _check_choice("tool_format", tool_format, tuple(FORMATS))
        _check_number("timeout", timeout, 0)
        _check_number("retries", retries, -1)
        sizes = {"max_tokens": max_tokens, "context_window": context_window, "rpm": rpm, "tpm": tpm}
        for setting, size in sizes.items():
            _check_number(setting, 1 if size is None else size, 0)
        _check_access(base_url, api_key)
        _check_extras(price, headers or {}, options or {})
        if not isinstance(name, str):
            raise ConfigError(addressing.NO_NAME)
        self.provider, self.name, named = addressing.identify(name.strip(), base_url)
        # The embedded model learns its real name only when it starts.
        self.given_name = self.name
        provider, self.family = self.provider, family_of(self.name)
        url = base_url or addressing.own_address(provider)
        self.protocol = protocol or (
            "chat" if tool_format else addressing.protocol_for(provider, self.family, url)
        )
        if tool_format and self.protocol != "chat":
            raise ConfigError('tool_format works only with protocol="chat".')
        self.base_url = url and addressing.base_url_for(provider, self.protocol, url)
        self.thinking = thinking
        self.stream = stream
        self.timeout = timeout
        self.retries = retries
        self.max_tokens = max_tokens
        # Set for the embedded server, whose sampling and default output limit are ours to choose.
        self.embedded = False
        self.price = price
        self.allowance, self._own_pace = Allowance(rpm, tpm), Pace()
        self.headers = dict(headers or {})
        self.options = dict(options or {})
        self._protocol_given = protocol is not None
        self.given_window = context_window
        self._given = (vision, tool_format, small)
        self._api_key = api_key
        # A provider's key goes only to that provider, never to an address of unknown owner.
        own_variable = provider.key_variable or f"{provider.name.upper()}_API_KEY"
        self.key_variable = own_variable if named or not base_url else _ANY_SERVERS_KEY
        # At the provider's own service, as opposed to a gateway or the user's server.
        self.hosted = bool(re.fullmatch(provider.hosts, urlsplit(self.base_url).hostname or ""))
        self._address_given = bool(base_url)
        # Worked out by the first request: the URL, headers and proxy, and what the server can do.
        self.route: Route | None = None
        self.route_key = ""
        self.probed = False
        if isinstance(api_key, str):
            register_key(api_key.strip())
        register_settings([("", self.base_url), ("", self.options)])
        register_headers(self.headers)
        self._profile()

    def __repr__(self) -> str:
        return f"Model({self.name!r}, provider={self.provider.name!r})"

    def _profile(self) -> None:
        vision, tool_format, small = self._given
        provider, family = self.provider, self.family
        # A server of the user's own may have been given less than the model can take.
        known = family.window if provider.key_variable else 0
        self.context_window = self.given_window or known or provider.context_window
        self.small = family.small if small is None else small
        self.origin = f"{self.protocol}:{provider.name}:{self.name}"
        sees = family.sees if vision is None else vision
        self.dialect = dialect_of(provider, self.name, family, self.protocol, sees=sees)
        self.dialect.tool_format = tool_format
        self.dialect.constraints = () if self.hosted else provider.constraints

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
    def pace(self) -> Pace:
        if self.transport:
            return self._own_pace
        key = self._api_key if isinstance(self._api_key, str) else ""
        return shared_pace(self.base_url, self.name, hash(key))

    @property
    def encoding(self) -> str:
        """Everything that a message's encoding depends on."""
        return f"{self.origin} {self.dialect.key}"

    async def check_media(self, task: Message) -> None:
        """For the task's own files. Media elsewhere in a conversation may be left out."""
        for item in await media.fit(task, self.dialect.media) if task.media else ():
            if isinstance(item, media.Unfit):
                name, takes = item.media.name or "a file", ("text", *self.dialect.media.kinds)
                raise RequestError(
                    f"{self.name} cannot read {name}: {item.why}."
                    if item.why
                    else f"{self.name} reads only {', '.join(takes)}, and {name} is "
                    f"{item.media.mime}. {_OTHER_WAY.get(item.media.kind, _SEEING_MODEL)}"
                )

    def key(self) -> str:
        """The key that was given or is in the environment. A function is left to `fresh_key`."""
        if callable(self._api_key):
            return ""
        key = (self._api_key or os.environ.get(self.key_variable) or "").strip()
        if self.hosted and self._address_given and not key:
            key = os.environ.get(_ANY_SERVERS_KEY, "").strip()
        if self.hosted and not (key or _LOGIN_HEADERS & {*map(str.lower, self.headers)}):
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
                self.family, self.embedded = family_of(self.name), True
                self._profile()
                self.context_window = self.given_window or server.context_window
                self.thinking = self.thinking or False  # On a CPU it takes minutes.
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
